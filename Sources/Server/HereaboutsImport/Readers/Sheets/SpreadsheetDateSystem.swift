import Foundation
import HereaboutsText

/// The day from which a spreadsheet counts, since it stores a date as a number of days. A workbook says which it uses.
enum SpreadsheetDateSystem {
    /// The usual system.
    case from1900
    /// The system of older releases of Excel for the Mac.
    case from1904

    private static let secondsPerDay = 86_400.0

    /// The number that 1 January 1970 has in this system.
    private var dayNumberOfUnixEpoch: Double {
        switch self {
        case .from1900: 25_569
        case .from1904: 24_107
        }
    }

    /// The date in ISO 8601, with a time of day if the number has a fraction. It has no zone, since a cell has none.
    func text(ofDayNumber day: Double) -> String {
        let seconds = ((day - dayNumberOfUnixEpoch) * Self.secondsPerDay).rounded()
        let isWholeDay = day == day.rounded()
        let keptLength = isWholeDay ? "YYYY-MM-DD".count : "YYYY-MM-DDThh:mm:ss".count
        return String(Date(timeIntervalSince1970: seconds).iso8601.prefix(keptLength))
    }
}
