import Foundation
import HereaboutsGeo
import HereaboutsText

extension Coordinate {
    /// Reads two cells. Nil if either is blank or NaN, which is how recorders and spreadsheets say "no position".
    init?(latitudeText: String?, longitudeText: String?) throws {
        let latitude = try Self.degrees(latitudeText, named: "latitude", compass: ("N", "S"))
        let longitude = try Self.degrees(longitudeText, named: "longitude", compass: ("E", "W"))
        guard let latitude, let longitude else { return nil }
        self.init(latitude: latitude, longitude: longitude)
        try validate()
    }

    private static func degrees(_ text: String?, named name: String, compass: (Character, Character)) throws -> Double?
    {
        guard let text else { return nil }
        guard let degrees = Numeral.degrees(text, compass: compass) else {
            if Numeral.blanks.contains(text.lowercased()) { return nil }
            throw FieldError("\(name) \(text.quoted) is not a number of degrees")
        }
        return degrees.isNaN ? nil : degrees
    }
}

extension InputError {
    /// One warning for all the rows that share a fault, or none if there are no such rows.
    static func summarizing(rows: [Int], of file: String, _ message: String) -> [InputError] {
        guard let first = rows.first else { return [] }
        let others = rows.dropFirst().prefix(5).map(String.init).joined(separator: ", ")
        let more = rows.count > 6 ? " and \(rows.count - 6) more" : ""
        let also = rows.count > 1 ? " (also row\(rows.count > 2 ? "s" : "") \(others)\(more))" : ""
        return [InputError(file: file, row: first, message + also)]
    }
}

extension TextFile {
    func warning(rows: [Int], _ message: String) -> [InputError] {
        InputError.summarizing(rows: rows, of: name, message)
    }

    /// Runs the reading of one row, and names the file and row in whatever it throws.
    func reading<Value>(row: Int, _ body: () throws -> Value) throws(InputError) -> Value {
        do {
            return try body()
        } catch {
            throw self.error(row: row, String(describing: error))
        }
    }
}
