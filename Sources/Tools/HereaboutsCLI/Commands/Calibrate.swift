import Foundation
import HereaboutsSimulator
import HereaboutsText

/// `hereabouts calibrate`: turns the recordings of field tests on a real phone into a file for `simulate --phone`.
struct Calibrate: Command {
    private static let outputOption = Option(
        "--output", "FILE", summary: "Write the phone file here, and not to standard output. Its name ends in .json.")

    static let help = Help(
        name: "calibrate",
        synopsis: "RECORDING... [OPTIONS]",
        summary: "Fit the simulated phone to field tests of a real one",
        details: """
            Reads field tests, which the reader app's Debug screen records, and writes a file for simulate --phone.
            A table gives each figure with the number of cases behind it. A figure with too few cases is left as the
            typical phone has it. The file holds no position. docs/field-test.md says how to take a test.
            """,
        options: [outputOption, .json],
        examples: [
            "hereabouts calibrate field-test.jsonl --output phone.json",
            "hereabouts calibrate monday.jsonl tuesday.jsonl > phone.json",
        ])

    private let paths: [String]
    private let outputPath: String?
    private let printsJSON: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        paths = arguments.operands
        guard !paths.isEmpty else { throw UsageError("Name the recording of a field test.") }
        outputPath = try arguments.value(Self.outputOption, "a name that ends in .json, for simulate --phone") { path in
            path.lowercased().hasSuffix(".json") ? path : nil
        }
        printsJSON = arguments.has(.json)
    }

    func run() throws {
        let output = try outputPath.map { try OutputFile($0, sparing: paths) }
        let recordings = try paths.map { try FieldRecording(name: $0, data: TextFile.data(at: $0)) }
        Console.warn(recordings.flatMap(\.warnings))
        let calibration = try Calibration(recordings)

        // A file with no figure in it would pass the typical phone off as this one.
        guard calibration.parameters.contains(where: { $0.value != nil }) else {
            Self.table(of: calibration).forEach(Console.note)
            throw InputError(file: paths.joined(separator: ", "), "no figure has enough cases. Take a longer walk")
        }
        try output?.write(calibration.phoneFile.serialized + "\n")

        if printsJSON {
            try Console.print(json: Self.json(of: calibration))
        } else if output != nil {
            try Console.print(lines: Self.table(of: calibration))
        } else {
            try Console.print(json: calibration.phoneFile)
            Self.table(of: calibration).forEach(Console.note)
        }
    }

    private static func table(of calibration: Calibration) -> [String] {
        let figures = calibration.parameters + calibration.checks
        let rows = figures.compactMap { figure in
            figure.value.map { [figure.name, text(of: $0), "\(figure.cases)"] }
        }
        let gaps = figures.compactMap { figure in
            reasonForGap(in: figure).map { (term: figure.name, meaning: "\($0); has \(figure.cases.counting("case"))") }
        }

        var lines = rows.isEmpty ? [] : Console.table([["Figure", "Value", "Cases"]] + rows) + [""]
        if !gaps.isEmpty {
            lines += ["Not estimated:"] + Help.definitionList(gaps) + [""]
        }
        return rows.isEmpty ? lines : lines + ["Every other parameter stays as the typical phone has it."]
    }

    private static func text(of value: JSONValue) -> String {
        (value.elements ?? [value]).map(\.serialized).joined(separator: ", ")
    }

    private static func reasonForGap(in figure: Figure) -> String? {
        guard case .unknown(let reason) = figure.outcome else { return nil }
        return reason
    }

    private static func json(of calibration: Calibration) -> JSONValue {
        let figures = (calibration.parameters + calibration.checks).map { figure -> JSONValue in
            ["name": figure.name, "value": figure.value, "cases": figure.cases, "reason": reasonForGap(in: figure)]
        }
        return ["phone": calibration.phoneFile, "figures": figures]
    }
}
