import HereaboutsGeo
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// One app on one phone that has registered for deals, as the outbox reads it.
struct Install {
    /// An install that has not registered for this long is in no audience, since its tile says little of where it is.
    static let audienceSeconds = 7 * Seconds.perDay
    /// How long a reported location is used. A phone reports when it moves, so one that is some hours old is usually
    /// still right.
    static let whereaboutsSeconds = 4 * Seconds.perHour

    /// The server's own key for the install, which is shorter than its id.
    let number: Int
    /// The APNs device token. Nil once APNs has said that it is dead.
    let token: String?
    let environment: PushEnvironment
    let area: InstallArea
    /// The reader's preferences, which many installs have in common.
    let profile: StoredRegistration
    /// Where the phone is, and what it has told. Nil unless the reader has chosen to share that.
    let whereabouts: StoredRegistration?
}

/// The tile or the city that an install has registered in. It is stored as "2079/1285" or "city philadelphia".
struct InstallArea: Hashable, Comparable, SQLValue {
    private let text: String

    init(tile: Tile) {
        text = tile.description
    }

    init(city: String) {
        text = "city " + city.searchable.fieldName
    }

    /// A registration with neither a tile nor a city is in an area that no deal has.
    init(of registration: Registration) {
        if let tile = registration.tile {
            self.init(tile: tile)
        } else if let city = registration.city {
            self.init(city: city)
        } else {
            self.init(stored: "")
        }
    }

    init(stored text: String) {
        self.text = text
    }

    var cell: Cell { .text(text) }

    static func < (first: InstallArea, second: InstallArea) -> Bool { first.text < second.text }
}
