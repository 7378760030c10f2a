/// The keys of OpenStreetMap's tags that a map is made from. All others are passed over.
enum TagKey: Int, CaseIterable {
    case name, altName, oldName, officialName, shortName, localName, englishName, bridgeName, ref, wikipedia, wikidata
    case houseNumber, street, addressPlace, postcode, city, interpolation
    case type, area, tunnel, service, footway, highway, railway, waterway
    case place, boundary, amenity, leisure, tourism, shop, office, craft, healthcare, historic, natural, landuse
    case manMade, building, aeroway, publicTransport

    /// The key as OpenStreetMap spells it.
    var text: String {
        switch self {
        case .altName: "alt_name"
        case .oldName: "old_name"
        case .officialName: "official_name"
        case .shortName: "short_name"
        case .localName: "loc_name"
        case .englishName: "name:en"
        case .bridgeName: "bridge:name"
        case .houseNumber: "addr:housenumber"
        case .street: "addr:street"
        case .addressPlace: "addr:place"
        case .postcode: "addr:postcode"
        case .city: "addr:city"
        case .interpolation: "addr:interpolation"
        case .manMade: "man_made"
        case .publicTransport: "public_transport"
        default: String(describing: self)
        }
    }
}
