import HereaboutsOSM

// What OpenStreetMap's tags say about how a place is used in the news.
extension MapPlace {
    /// Things that are tagged as a `place`, but are small enough for an alert.
    private static let smallPlaceValues: Set = ["square", "islet", "farm", "isolated_dwelling", "plot", "house"]
    private static let landmarkKeys: Set = ["leisure", "natural", "aeroway", "man_made", "place"]
    private static let landmarkValues: Set = [
        "school", "college", "university", "library", "hospital", "place_of_worship", "theatre", "cinema", "townhall",
        "courthouse", "community_centre", "arts_centre", "marketplace", "museum", "gallery", "zoo", "aquarium",
        "attraction", "cemetery", "grave_yard", "station", "bus_station", "ferry_terminal", "mall", "castle", "church",
        "cathedral", "stadium", "planetarium", "recreation_ground", "city_gate", "conference_centre", "events_venue",
    ]
    /// These are named after something beside them, which is more likely to be meant.
    private static let namesakeValues: Set = [
        "parking", "parking_entrance", "bicycle_parking", "bicycle_rental", "car_sharing", "charging_station", "taxi",
        "information", "platform", "stop_position", "subway_entrance", "atm", "post_box", "toilets", "vending_machine",
    ]

    /// Whether it is a neighbourhood, a town or something wider.
    var isLocality: Bool {
        key == "boundary" || (key == "place" && !Self.smallPlaceValues.contains(value))
    }

    /// Whether it is a public place that a whole town knows, and not one of its many shops.
    var isLandmark: Bool {
        isNotable || Self.landmarkKeys.contains(key) || Self.landmarkValues.contains(value)
    }

    /// How likely it is to be meant when its name is used, from 0 to 1, as against others of that name.
    var prominence: Double {
        if Self.namesakeValues.contains(value) { return 0.7 }
        if isNotable { return 0.98 }
        return isLandmark ? 0.95 : 0.88
    }
}
