import Foundation
import HereaboutsGeo
import HereaboutsOSM
import HereaboutsTesting

/// A region of invented towns, as an OpenStreetMap extract.
///
/// Each town is a grid of 10 by 10 blocks. A block has 24 buildings, of which half have an address, and two named
/// shops or the like. That is about the mix of a well mapped city.
struct InventedRegion {
    /// What a post can say about one town.
    struct Town {
        var name: String
        var streetNames: [String] = []
        var avenueNames: [String] = []
        var addresses: [(text: String, coordinate: Coordinate)] = []
        var placeNames: [String] = []
    }

    private static let blocksAcross = 10
    private static let blockMeters = 120.0
    private static let buildingsOnASide = 12
    private static let metersBetweenTowns = 2500.0
    private static let townsInARow = 40
    private static let origin = Coordinate(latitude: 40, longitude: -90)

    private static let syllables = [
        "al", "bar", "cal", "dun", "el", "fen", "gar", "hol", "ing", "jas", "kel", "lor", "mer", "nor", "os", "pem",
        "quin", "ros", "sel", "tor", "ul", "ver", "wick", "yar", "bro", "cres", "dale", "ford", "ham", "ley", "ton",
    ]
    /// Every third town has these, so that many streets share a name.
    private static let commonStreetNames = ["Main Street", "Church Street", "Park Road", "Mill Lane"]
    private static let ordinals = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th", "11th"]
    private static let kindsOfPlace = [
        ("amenity", "cafe", "Café"), ("amenity", "restaurant", "Grill"), ("shop", "bakery", "Bakery"),
        ("amenity", "school", "School"), ("amenity", "place_of_worship", "Church"), ("shop", "books", "Books"),
    ]

    private(set) var extract = ExtractWriter()
    private(set) var towns: [Town] = []
    private var dice = Dice(seed: 1)
    /// The south-west corner of the town that is being made.
    private var corner = origin

    init(nodeCount: Int) {
        while extract.nodeCount < nodeCount {
            addTown()
        }
    }

    private mutating func addTown() {
        let (row, column) = towns.count.quotientAndRemainder(dividingBy: Self.townsInARow)
        corner = Self.origin.moved(
            north: Double(row) * Self.metersBetweenTowns, east: Double(column) * Self.metersBetweenTowns)
        var town = Town(name: inventName())
        for index in 0...Self.blocksAcross {
            let isCommon = towns.count.isMultiple(of: 3) && index < Self.commonStreetNames.count
            town.streetNames.append(isCommon ? Self.commonStreetNames[index] : inventName() + " Street")
            let isNumbered = towns.count.isMultiple(of: 10)
            town.avenueNames.append((isNumbered ? Self.ordinals[index] : inventName()) + " Avenue")
        }

        addStreets(of: town)
        for row in 0..<Self.blocksAcross {
            for column in 0..<Self.blocksAcross {
                addBlock(row: row, column: column, to: &town)
            }
        }
        addGreenSpace(to: &town)
        addNode(east: 600, north: 600, tags: ["place": "village", "name": town.name])
        towns.append(town)
    }

    /// Each block's length of a street is a way of its own, with a bend in it.
    private mutating func addStreets(of town: Town) {
        let lines = 0...Self.blocksAcross
        let meters = lines.map { Double($0) * Self.blockMeters }
        let crossings = meters.map { north in meters.map { east in addNode(east: east, north: north) } }
        for line in lines {
            let highway = line == Self.blocksAcross / 2 ? "secondary" : "residential"
            for block in 0..<Self.blocksAcross {
                let middle = meters[block] + Self.blockMeters / 2
                extract.addWay(
                    nodes: [
                        crossings[line][block], addNode(east: middle, north: meters[line]), crossings[line][block + 1],
                    ],
                    tags: ["highway": highway, "name": town.streetNames[line], "surface": "asphalt"])
                extract.addWay(
                    nodes: [
                        crossings[block][line], addNode(east: meters[line], north: middle), crossings[block + 1][line],
                    ],
                    tags: ["highway": highway, "name": town.avenueNames[line], "surface": "asphalt"])
            }
        }
    }

    /// A row of houses faces the street to the south, with a row of garages behind it.
    private mutating func addBlock(row: Int, column: Int, to town: inout Town) {
        let west = Double(column) * Self.blockMeters
        let south = Double(row) * Self.blockMeters
        for house in 0..<Self.buildingsOnASide {
            let east = west + 10 + 9 * Double(house)
            let number = "\(100 * (column + 1) + 2 * house)"
            let tags = [
                "building": "house", "addr:housenumber": number, "addr:street": town.streetNames[row],
                "addr:city": town.name, "addr:postcode": "\(10_000 + towns.count)",
            ]
            addRing(east: east, north: south + 15, radius: 4, cornerCount: 6, tags: tags)
            addRing(east: east, north: south + 40, radius: 3, cornerCount: 4, tags: ["building": "garage"])
            if house == row {
                let coordinate = corner.moved(north: south + 15, east: east)
                town.addresses.append(("\(number) \(town.streetNames[row])", coordinate))
            }
        }
        for east in [west + 30, west + 90] {
            let (key, value, word) = Self.kindsOfPlace[dice.pick(0...Self.kindsOfPlace.count - 1)]
            let name = "\(inventName()) \(word)"
            addNode(east: east, north: south + 105, tags: [key: value, "name": name])
            town.placeNames.append(name)
        }
    }

    /// A park, and a lake with an island, lie east of the blocks.
    private mutating func addGreenSpace(to town: inout Town) {
        let parkName = inventName() + " Park"
        addRing(east: 1500, north: 300, radius: 200, cornerCount: 60, tags: ["leisure": "park", "name": parkName])
        town.placeNames.append(parkName)

        let shore = addRing(east: 1500, north: 900, radius: 250, cornerCount: 200)
        let island = addRing(east: 1500, north: 900, radius: 50, cornerCount: 20)
        extract.addRelation(
            members: [.way(shore, role: "outer"), .way(island, role: "inner")],
            tags: ["type": "multipolygon", "natural": "water", "name": "Lake " + inventName()])
    }

    @discardableResult
    private mutating func addRing(
        east: Double, north: Double, radius: Double, cornerCount: Int, tags: [String: String] = [:]
    ) -> Int {
        let nodes = (0..<cornerCount).map { index in
            let angle = 2 * Double.pi * Double(index) / Double(cornerCount)
            return addNode(east: east + radius * cos(angle), north: north + radius * sin(angle))
        }
        return extract.addWay(nodes: nodes + [nodes[0]], tags: tags)
    }

    /// Each node is a little out of place, or the file would pack far better than a real one does.
    @discardableResult
    private mutating func addNode(east: Double, north: Double, tags: [String: String] = [:]) -> Int {
        let position = corner.moved(
            north: north + dice.uniform(-1...1), east: east + dice.uniform(-1...1))
        return extract.addNode(at: position, tags: tags)
    }

    private mutating func inventName() -> String {
        let name = (0..<3).map { _ in Self.syllables[dice.pick(0...Self.syllables.count - 1)] }.joined()
        return name.prefix(1).uppercased() + name.dropFirst()
    }
}
