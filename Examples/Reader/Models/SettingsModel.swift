import Foundation
import HereaboutsKit
import Observation

/// Alerts on or off, topics, quiet hours and permissions.
@MainActor @Observable
final class SettingsModel {
    struct PermissionRow: Identifiable {
        let id: Permission
        let title: String
        let authorization: Authorization
    }

    private(set) var permissions: [PermissionRow] = []
    private(set) var needsPreciseLocation = false
    private(set) var attribution: String?
    var eraseFailure: String?
    private let app: AppModel
    private let nearby: NearbyModel
    /// A topic stays listed once it has been seen, or unmuting it could make its switch vanish.
    private var seenTopics: Set<String> = []

    init(_ app: AppModel, nearby: NearbyModel) {
        (self.app, self.nearby) = (app, nearby)
    }

    var wantsAlerts: Bool {
        get { app.preferences.wantsAlerts }
        set { app.changePreferences { $0.wantsAlerts = newValue } }
    }

    var topics: [String] {
        let stories = nearby.stories.map(\.story) + app.saved + app.history.map(\.story)
        let names = stories.flatMap(\.categories) + app.preferences.mutedCategories
        return seenTopics.union(names.map { $0.lowercased() }).sorted()
    }

    subscript(follows topic: String) -> Bool {
        get { !app.preferences.mutedCategories.contains { $0.lowercased() == topic } }
        set {
            seenTopics.insert(topic)
            app.changePreferences {
                $0.mutedCategories = $0.mutedCategories.filter { $0.lowercased() != topic }.union(
                    newValue ? [] : [topic])
            }
        }
    }

    var hasQuietHours: Bool {
        get { !quietHours.days.isEmpty }
        set { setQuietHours(from: quietHours.startMinute, to: quietHours.endMinute, isOn: newValue) }
    }

    var quietStart: Date {
        get { Self.time(atMinute: quietHours.startMinute) }
        set { setQuietHours(from: Self.minute(of: newValue), to: quietHours.endMinute) }
    }

    var quietEnd: Date {
        get { Self.time(atMinute: quietHours.endMinute) }
        set { setQuietHours(from: quietHours.startMinute, to: Self.minute(of: newValue)) }
    }

    func load() async {
        let titles: [Permission: String] = [
            .location: "Location", .notifications: "Notifications", .motion: "Motion & Fitness",
            .backgroundLocation: "Location while closed",
        ]
        var rows: [PermissionRow] = []
        for permission in Permission.allCases {
            rows.append(
                PermissionRow(
                    id: permission, title: titles[permission] ?? "",
                    authorization: await app.hereabouts.authorization(for: permission)))
        }
        permissions = rows.filter { $0.authorization != .unavailable }
        attribution = app.hereabouts.attribution
        needsPreciseLocation = await app.hereabouts.checkStatus().contains { $0.code == "approximate_location" }
    }

    func request(_ permission: Permission) async {
        await app.hereabouts.request(permission)
        await load()
    }

    func erase() {
        seenTopics = []
        do {
            nearby.town.choose(nil)
            try app.erase()
        } catch {
            eraseFailure = error.localizedDescription
        }
    }

    private var quietHours: Hours {
        app.preferences.quietHours ?? app.hereabouts.configuration.policy.quietHours
            ?? Hours(from: (22, 0), to: (7, 0), on: [])
    }

    /// Hours on no days are how a reader says "none".
    private func setQuietHours(from start: Int, to end: Int, isOn: Bool = true) {
        app.changePreferences {
            $0.quietHours = Hours(from: (0, start), to: (0, end), on: isOn ? Set(Hours.Weekday.allCases) : [])
        }
    }

    /// On a day when no clock changes.
    private static func time(atMinute minute: Int) -> Date {
        Calendar.current.startOfDay(for: Date(timeIntervalSince1970: 1_768_478_400)) + Double(minute * 60)
    }

    private static func minute(of time: Date) -> Int {
        Calendar.current.component(.hour, from: time) * 60 + Calendar.current.component(.minute, from: time)
    }
}
