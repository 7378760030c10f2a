import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// A part of a phone's `Registration`, as the JSON text in which the `installs` table keeps it.
///
/// A registration is stored in two parts. The profile is the same for many installs, so it is parsed once for them all.
/// The whereabouts are personal, and are deleted after some hours.
struct StoredRegistration: Hashable, SQLValue {
    private static let whereaboutsMembers: Set = ["location", "shops", "told", "hold_until", "scheduled"]
    /// These have columns of their own.
    private static let columnMembers: Set = ["token", "environment", "tile", "city"]
    /// Neither part has the token, without which a registration does not parse.
    private static let placeholderToken = "0000000000000000"

    let text: String

    static func profile(of registration: Registration) -> StoredRegistration {
        part(of: registration) { name in !whereaboutsMembers.contains(name) && !columnMembers.contains(name) }
    }

    /// Nil if the phone has reported neither a location nor a shop.
    static func whereabouts(of registration: Registration) -> StoredRegistration? {
        if registration.location == nil, registration.shops.isEmpty { return nil }
        return part(of: registration, keeping: whereaboutsMembers.contains)
    }

    /// A registration that has this part's members, and defaults for the rest.
    func parsed() -> Registration {
        let members = (try? JSONValue(parsing: text, file: "")) ?? [:]
        let registration = try? Registration(JSONFields(members + ["token": Self.placeholderToken]))
        return registration ?? Registration(token: "")
    }

    var cell: Cell { .text(text) }

    private static func part(of registration: Registration, keeping isKept: (String) -> Bool) -> StoredRegistration {
        guard case .object(let members) = registration.json else { return StoredRegistration(text: "{}") }
        return StoredRegistration(text: JSONValue.object(members.filter { isKept($0.key) }).line)
    }
}
