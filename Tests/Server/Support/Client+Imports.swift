import Foundation
import HereaboutsText
import Testing

/// Imports, made as the editor's page makes them: first a dry run, and then the real one.
extension Client {
    /// Uploads files, given by name and text, and imports them.
    ///
    /// - Returns: The import's report, with its `id` and `revision` added.
    @discardableResult
    func runImport(_ files: KeyValuePairs<String, String>, _ options: JSONValue = [:]) throws -> JSONValue {
        let sizes = files.map { name, text -> JSONValue in ["name": name, "size": text.utf8.count] }
        let id = try editor("POST /imports", ["files": sizes]).json.read("id")
        for (number, file) in files.enumerated() {
            try editor("PUT /imports/\(id)/files/\(number)", bytes: Array(file.value.utf8))
        }
        return try checkAndRunImport(id, options)
    }

    /// Imports what the server fetches from a URL.
    ///
    /// - Returns: The import's report, with its `id` and `revision` added.
    @discardableResult
    func runImport(address: String, isWordPress: Bool = false, _ options: JSONValue = [:]) throws -> JSONValue {
        let id = try editor("POST /imports", ["url": address, "wordpress": isWordPress]).json.read("id")
        return try checkAndRunImport(id, options)
    }

    /// Makes the dry run and, unless it fails, the real one. Expects the two to report the same counts.
    private func checkAndRunImport(_ id: String, _ options: JSONValue) throws -> JSONValue {
        let dryRun = try performImportStep("check", of: id, options)
        let hasFailed = dryRun.read("state") == "failed"
        let lastRun = try hasFailed ? dryRun : performImportStep("run", of: id, options)

        for count in ["created", "changed", "unchanged", "placed_rows", "rejected_rows"] {
            let path = "report.\(count)"
            #expect(dryRun.read(path) == lastRun.read(path), "the dry run gave another count of \(count)")
        }
        let report = lastRun["report"] ?? [:]
        return report + ["id": id, "revision": lastRun["revision"]]
    }

    /// Starts the step "check" or "run", waits for its end, and returns the import's record.
    private func performImportStep(_ step: String, of id: String, _ options: JSONValue) throws -> JSONValue {
        let answer = try editor("POST /imports/\(id)/\(step)", options)
        try #require(answer.status == 200, "\(answer.text)")

        var record = JSONValue.null
        let hasEnded = try eventually {
            record = try editor("GET /imports/\(id)").json
            return !["checking", "running"].contains(record.read("state"))
        }
        try #require(hasEnded)
        return record
    }
}
