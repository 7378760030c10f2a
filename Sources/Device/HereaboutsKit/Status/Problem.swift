import Foundation
import HereaboutsStorage
import HereaboutsText
import HereaboutsWire

/// Something that stops or weakens alerts, and how to fix it. The words are in English, and hold no position.
public struct Problem: Hashable, Sendable, LocalizedError, CustomStringConvertible {
    /// A stable name, such as `missing_plist_key`. Later releases may add some.
    public let code: String
    /// What is wrong, and what it costs.
    public let cause: String
    /// What the developer or the reader can do.
    public let remedy: String
    /// Whether no alert can come while the app is closed. Otherwise they are only fewer, or less useful.
    public let stopsAlerts: Bool

    package init(_ code: String, _ cause: String, remedy: String, stopsAlerts: Bool = true) {
        (self.code, self.cause, self.remedy, self.stopsAlerts) = (code, cause, remedy, stopsAlerts)
    }

    /// The cause and the remedy.
    public var description: String { "\(cause) \(remedy)" }
    /// The cause.
    public var errorDescription: String? { cause }
    /// The remedy.
    public var recoverySuggestion: String? { remedy }
}

extension Problem {
    static let notStarted = Problem(
        "not_started", "Hereabouts is not running.", remedy: "Call start() at every launch.")
    static let optedOut = Problem(
        "opted_out", "The reader has turned alerts off in the app.",
        remedy: "Set preferences.wantsAlerts when they ask.")
    static let choicesLost = Problem(
        "choices_lost",
        "Alerts are off, since the file of the reader's choices was damaged and they may have opted out.",
        remedy: "Ask the reader, and set preferences.wantsAlerts if they want them.")
    static let noOpenHandler = Problem(
        "no_open_handler", "A tap on an alert opens the app, but not the story.", remedy: "Set onOpen at launch.",
        stopsAlerts: false)
    static let approximateLocation = Problem(
        "approximate_location", "Precise Location is off, so there are no alerts. Nearby stories still work.",
        remedy: "Turn on Precise Location in Settings, under the app's Location.")
    static let noRegionSlots = Problem(
        "no_region_slots", "None of the app's 20 regions is free for Hereabouts, so most places will be missed.",
        remedy: "Monitor fewer regions elsewhere in the app, or raise regionBudget.", stopsAlerts: false)
    static let noPlaces = Problem("no_places", "There are no places.", remedy: "Add a story with a place.")
    static let noFix = Problem("no_fix", "The phone could not find where it is.", remedy: "Try again in the open.")
    static let invalidPoint = Problem(
        "invalid_point", "The point is not on Earth.", remedy: "Give a latitude within ±90 and a longitude within ±180."
    )
    static let recordingStopped = Problem(
        "recording_stopped", "The recording has reached 32 MB, or cannot be written.",
        remedy: "Share it, then turn isRecording off and on to start another.", stopsAlerts: false)

    static func notAsked(_ permission: Permission) -> Problem {
        Problem(
            "\(permission.code)_not_asked",
            "The reader has not been asked for \(permission.words.name), \(permission.words.cost).",
            remedy: "Call request(.\(permission)) once you have said why.", stopsAlerts: permission != .motion)
    }

    static func denied(_ permission: Permission) -> Problem {
        Problem(
            "\(permission.code)_denied", "The app is not allowed \(permission.words.name), \(permission.words.cost).",
            remedy: "In the app's page of Settings, \(permission.words.setting).", stopsAlerts: permission != .motion)
    }

    static func missingFile(_ name: String) -> Problem {
        Problem(
            "missing_file", "\(name) is not in the app, or cannot be read.",
            remedy: "Check its name and letter case, and add it to the target's Copy Bundle Resources.")
    }

    static func unreadableFile(_ error: InputError) -> Problem {
        Problem("unreadable_file", "\(error).", remedy: "Correct the file, which must be GeoJSON.")
    }

    static func placeLeftOut(_ cause: String) -> Problem {
        Problem(
            "place_left_out", "A place will not alert: \(cause).", remedy: "Correct or remove it.", stopsAlerts: false)
    }

    static func sourceFailed(_ cause: String, hasNothing: Bool) -> Problem {
        Problem(
            "source_failed", "Stories could not be downloaded: \(cause).",
            remedy: "Check the connection, and that the address is right and uses https.", stopsAlerts: hasNothing)
    }

    static func storage(_ error: StorageError) -> Problem {
        switch error {
        case .unavailable:
            Problem("storage_unavailable", "Storage failed: \(error).", remedy: "Unlock the phone, or free some space.")
        case .newer:
            Problem(
                "storage_newer", "Storage failed: \(error).",
                remedy: "Install the later release again, or call erase().")
        case .damaged:
            Problem(
                "storage_damaged", "A file was started afresh, since \(error).",
                remedy: "A copy ends in .damaged, in Application Support/Hereabouts. Please report it.",
                stopsAlerts: false
            )
        }
    }

    static func paused(_ pause: Pause) -> Problem {
        let isOff = pause.reason == .switchedOff
        return Problem(
            pause.reason.rawValue, "Alerts are paused\(isOff ? "" : " until \(pause.until.iso8601)"): \(pause.reason).",
            remedy: isOff ? "Set alerts_enabled in the server's config." : "Wait. At a desk, use the policy .unlimited."
        )
    }
}

extension Permission {
    fileprivate var code: String { self == .backgroundLocation ? "background_location" : "\(self)" }

    fileprivate var words: (name: String, cost: String, setting: String) {
        switch self {
        case .location:
            ("location", "so there are no alerts and no nearby stories", "allow Location. Location Services must be on")
        case .notifications: ("notifications", "so alerts come only while the app is open", "allow Notifications")
        case .motion: ("Motion & Fitness", "so travel is judged from speed alone", "turn on Motion & Fitness")
        case .backgroundLocation:
            ("location in the background", "so the app is not woken at a place", "set Location to Always")
        }
    }
}
