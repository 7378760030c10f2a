/// A contact's address as someone wrote it. ``AddressTally`` counts these to guess where the address book's owner
/// lives.
///
/// Any part may be empty, and the whole address may be in `street`, as in "1500 Market St, Philadelphia, PA".
public struct PostalAddress: Hashable, Sendable {
    /// What it is the address of.
    public enum Kind: Sendable {
        case home, work, other
    }

    /// The lines before the city.
    public var street: String
    /// The city or town.
    public var city: String
    /// The state or province.
    public var region: String
    /// The postal code.
    public var postalCode: String
    /// The country's name or code.
    public var country: String
    /// What it is the address of. In guessing where the address book's owner lives, a contact's home counts for more
    /// than an office.
    public var kind: Kind

    /// Creates an address.
    public init(
        street: String = "", city: String = "", region: String = "", postalCode: String = "", country: String = "",
        kind: Kind = .other
    ) {
        self.street = street
        self.city = city
        self.region = region
        self.postalCode = postalCode
        self.country = country
        self.kind = kind
    }

    /// Whether every part is blank.
    package var isEmpty: Bool {
        [street, city, region, postalCode, country].allSatisfy { $0.allSatisfy(\.isWhitespace) }
    }
}
