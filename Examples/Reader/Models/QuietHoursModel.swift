import Foundation
import HereaboutsKit

/// The reader's quiet hours, in the form that the Settings screen's switch and two time pickers bind to.
@MainActor
struct QuietHoursModel {
    /// What the pickers start from in an app that has no quiet hours of its own.
    private static let suggestedHours = Hours(from: (22, 0), to: (7, 0), on: [])
    /// A picker needs a whole date. This one is 15 January 2026, a day on which no clock changes.
    private static let referenceDay = Date(timeIntervalSince1970: 1_768_478_400)

    let app: AppModel

    /// Quiet hours that are off are stored as hours on no days, so they keep their times.
    var isOn: Bool {
        get { !hours.days.isEmpty }
        set { save(startMinute: hours.startMinute, endMinute: hours.endMinute, isOn: newValue) }
    }

    var start: Date {
        get { Self.date(atMinuteOfDay: hours.startMinute) }
        set { save(startMinute: Self.minuteOfDay(newValue), endMinute: hours.endMinute) }
    }

    var end: Date {
        get { Self.date(atMinuteOfDay: hours.endMinute) }
        set { save(startMinute: hours.startMinute, endMinute: Self.minuteOfDay(newValue)) }
    }

    private var hours: Hours {
        let readersHours = app.preferences.quietHours
        let appsHours = app.hereabouts.configuration.policy.quietHours
        return readersHours ?? appsHours ?? Self.suggestedHours
    }

    private func save(startMinute: Int, endMinute: Int, isOn: Bool = true) {
        let days = isOn ? Set(Hours.Weekday.allCases) : []
        app.changePreferences { preferences in
            preferences.quietHours = Hours(from: (0, startMinute), to: (0, endMinute), on: days)
        }
    }

    private static func date(atMinuteOfDay minute: Int) -> Date {
        Calendar.current.startOfDay(for: referenceDay) + TimeInterval(minute * 60)
    }

    private static func minuteOfDay(_ date: Date) -> Int {
        let hour = Calendar.current.component(.hour, from: date)
        let minute = Calendar.current.component(.minute, from: date)
        return hour * 60 + minute
    }
}
