import Foundation
import HereaboutsText

/// A versioned JSON document that tells "missing" from "unreadable just now", "damaged" and "newer".
package struct StoredFile {
    package let url: URL
    private let megabytes: Int
    private let isBackedUp: Bool

    /// - Parameters:
    ///   - megabytes: The most that it may hold. A full ledger of long ids is about a tenth of the default.
    ///   - isBackedUp: Only for a file that does not show where the reader has been.
    package init(url: URL, megabytes: Int = 32, isBackedUp: Bool = false) {
        self.url = url
        self.megabytes = megabytes
        self.isBackedUp = isBackedUp
    }

    package func read<Value: Decodable>(_: Value.Type, upToVersion newest: Int) throws(StorageError) -> Value? {
        let data: Data
        do {
            let handle = try FileHandle(forReadingFrom: url)
            defer { try? handle.close() }
            data = try handle.read(upToCount: megabytes << 20 + 1) ?? Data()
        } catch let error as CocoaError where error.code == .fileNoSuchFile || error.code == .fileReadNoSuchFile {
            return nil
        } catch {
            throw .unavailable(error.localizedDescription)
        }
        guard data.count <= megabytes << 20 else { throw .damaged("it is larger than \(megabytes) MB") }
        return try data.decoded(upToVersion: newest)
    }

    package func write(_ value: some Encodable) throws(StorageError) {
        let data = try Data(storing: value)
        guard data.count <= megabytes << 20 else { throw .unavailable("it would be larger than \(megabytes) MB") }
        try attempt { try data.writeForBackground(to: url, isBackedUp: isBackedUp) }
    }

    /// Deletes the file, any damaged copy that was set aside, and their folder if that leaves it empty.
    package func remove() throws {
        try removeDamagedCopy()
        try FileManager.default.removeIfPresent(url)
        rmdir(url.deletingLastPathComponent().path)
    }

    package func removeDamagedCopy() throws { try FileManager.default.removeIfPresent(damagedCopy) }

    /// Copies the file, since moving it would leave a moment in which a kill made the next launch a first run.
    package func setAside() throws(StorageError) {
        try attempt { try Data(contentsOf: url, options: .mappedIfSafe).writeForBackground(to: damagedCopy) }
    }

    private var damagedCopy: URL { url.appendingPathExtension("damaged") }

    private func attempt(_ body: () throws -> Void) throws(StorageError) {
        do {
            try body()
        } catch {
            throw .unavailable(error.localizedDescription)
        }
    }
}

extension FileManager {
    package func removeIfPresent(_ item: URL) throws {
        if fileExists(atPath: item.path) { try removeItem(at: item) }
    }
}

private struct Header: Decodable {
    var version: Int
}

extension Data {
    package init(storing value: some Encodable) throws(StorageError) {
        do {
            self = try JSONEncoder().encode(value)
        } catch {
            // The error's own description would quote the value, which may be a position.
            throw .unavailable("the state holds a value that JSON cannot")
        }
    }

    package func decoded<Value: Decodable>(upToVersion newest: Int) throws(StorageError) -> Value {
        let version = try decoded(as: Header.self).version
        guard version <= newest else { throw .newer(version: version) }
        guard version >= 1 else { throw .damaged("there is no version \(version)") }
        return try decoded(as: Value.self)
    }

    private func decoded<Value: Decodable>(as _: Value.Type) throws(StorageError) -> Value {
        do {
            return try JSONDecoder().decode(Value.self, from: self)
        } catch {
            throw .damaged(FieldError(explaining: error).description)
        }
    }
}
