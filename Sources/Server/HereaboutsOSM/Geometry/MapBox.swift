import HereaboutsGeo

/// A range of longitudes and latitudes, in the units of ``MapPoint``. It never wraps round the antimeridian.
struct MapBox {
    // A new box is empty.
    var west = Int(Int32.max)
    var east = Int(Int32.min)
    var south = Int(Int32.max)
    var north = Int(Int32.min)

    var southWest: MapPoint { MapPoint(x: west, y: south) }
    var northEast: MapPoint { MapPoint(x: east, y: north) }
    var center: MapPoint { MapPoint(x: (west + east) / 2, y: (south + north) / 2) }

    /// The longer side as a web map shows it, in units of longitude.
    var span: Double { max(Double(east - west), Double(north - south) / center.eastScale) }

    mutating func add(_ point: MapPoint) {
        west = min(west, point.x)
        east = max(east, point.x)
        south = min(south, point.y)
        north = max(north, point.y)
    }

    mutating func add(_ box: MapBox) {
        west = min(west, box.west)
        east = max(east, box.east)
        south = min(south, box.south)
        north = max(north, box.north)
    }

    func touches(_ other: MapBox) -> Bool {
        west <= other.east && east >= other.west && south <= other.north && north >= other.south
    }
}

extension MapBox {
    init(_ parts: [[MapPoint]]) {
        self.init()
        for part in parts {
            for point in part {
                add(point)
            }
        }
    }

    /// The box between two corners, or two boxes if it crosses the antimeridian.
    static func boxes(southWest: MapPoint, northEast: MapPoint) -> [MapBox] {
        let box = MapBox(west: southWest.x, east: northEast.x, south: southWest.y, north: northEast.y)
        guard box.west > box.east else { return [box] }
        return [
            MapBox(west: box.west, east: MapPoint.halfTurn, south: box.south, north: box.north),
            MapBox(west: -MapPoint.halfTurn, east: box.east, south: box.south, north: box.north),
        ]
    }

    /// Boxes that together hold a circle. There are none if it is not a valid circle.
    static func boxes(around center: Coordinate, meters: Double) -> [MapBox] {
        guard center.isValid, meters >= 0 else { return [] }
        let degreesNorth = meters * MapPoint.unitsPerMeter / MapPoint.unitsPerDegree
        var southWest = Coordinate(latitude: center.latitude - degreesNorth, longitude: -180)
        var northEast = Coordinate(latitude: center.latitude + degreesNorth, longitude: 180)

        let degreesEast = degreesNorth / min(MapPoint(southWest).eastScale, MapPoint(northEast).eastScale)
        if degreesEast < 180 {
            southWest.longitude = (center.longitude - degreesEast).remainder(dividingBy: 360)
            northEast.longitude = (center.longitude + degreesEast).remainder(dividingBy: 360)
        }
        return boxes(southWest: MapPoint(southWest), northEast: MapPoint(northEast))
    }
}
