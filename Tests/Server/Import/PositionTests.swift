import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsTesting
import HereaboutsText
import Testing

/// Positions that are easy to read wrongly.
@Suite struct PositionTests {
    private static let paris = Coordinate(latitude: 48.86, longitude: 2.36)

    @Test(arguments: [
        "https://www.google.com/maps/place/A/@40.1,-75.3,15z/data=!3d40.2!4d-75.4!3m5!3d39.95!4d-75.16",
        "https://www.google.com/maps/dir/40.2,-75.4/39.95,-75.16/@40.1,-75.3,13z",
        "https://www.google.de/maps/place/39.95,-75.16/@40.1,-75.3,12z",
        "https://www.google.com/maps/search/39.95,+-75.16",
        "https://maps.google.com/?ll=40.1,-75.3&q=39.95%2C-75.16",
        "https://maps.google.com/maps?saddr=40.2,-75.4&daddr=39.95,-75.16",
        "https://www.openstreetmap.org/?mlat=39.95&mlon=-75.16#map=12/40.1/-75.3",
        "https://maps.apple.com/?sll=40.2,-75.4&ll=39.95,-75.16&q=A",
        "geo:39.95,-75.16;u=10", "https://maps.google.com/?q=Hall@39.95,-75.16",
        "https://www.bing.com/maps?cp=40.1~-75.3&sp=point.39.95_-75.16_Hall",
    ])
    func aMapLinkGivesItsPin(link: String) throws {
        #expect(try Reading("title,map\nA,\"\(link)\"").isHome)
    }

    @Test(arguments: [
        "https://www.google.com/maps/place/Pier/@40.1,-75.3,15z", "https://www.google.com/maps/dir/40.2,-75.4/Pier",
        "https://maps.app.goo.gl/abc", "https://www.google.com/maps/dir/40.2,-75.4//@40.1,-75.3,13z",
        "https://maps.google.com/?q=39.95,75.16W", "https://maps.yandex.ru/?ll=37.62,55.75",
        "geo:40.1,-75.3?q=1+Pine+St", "https://maps.Google.com/?ll=40.1,-75.3&q=Hall",
        "https://www.openstreetmap.org/#map=12/40.1/-75.3",
    ])
    func aMapLinkWithNoPinGoesToReview(link: String) throws {
        #expect(try Reading("title,position\nA,\"\(link)\"").doubts == [.noPin])
    }

    @Test(arguments: [
        "POINT_X,POINT_Y", "X_COORD,Y_COORD", "geo_x,geo_y", "east,north", "xcoord,ycoord", "site_x,site_y",
        "longitude_0,latitude_0",
        "stop_lng_in_deg,stop_lat_in_deg",
    ])
    func aNameThatSaysXIsTheLongitude(names: String) throws {
        #expect(try Reading("name,\(names)\nA,2.3600,48.8600").points == [Self.paris])
    }

    @Test(arguments: [
        ("geometry", "c(2.36, 48.86)"), ("coordinates", "[2.36, 48.86]"), ("lng_lat", "2.36, 48.86"),
        ("xy", "2.36, 48.86"), ("geometry", "(2.36, 48.86)"),
        ("latlng", "[48.86, 2.36]"),
    ])
    func aPairIsReadInTheOrderThatItsBracketsOrItsNameSay(name: String, cell: String) throws {
        #expect(try Reading("name,\(name)\nA,\"\(cell)\"").points == [Self.paris])
    }

    @Test func aSecondPairOfCoordinatesIsNamed() throws {
        let reading = try Reading("title,lat,lon,Latitude,Longitude\nA,40,-75,39.95,-75.16")
        #expect(reading.problems.joined().contains(#""Latitude" and "Longitude" was left out"#))
    }

    @Test func aLongitudeFromAPanRoundTheWorldIsPlacedOnlyBesideTheRest() throws {
        let reading = try Reading("id,lat,lon\na,39.95,-75.16\nb,39.95,284.84\nc,39.95,-435.16\nd,39.95,-751.6")
        #expect(reading.points == [.home, .home, .home])
        #expect(reading.doubts == [.far])
    }

    @Test(arguments: [
        #"<gml:Point srsName="urn:ogc:def:crs:OGC:1.3:CRS84"><gml:pos>-75.16 39.95</gml:pos></gml:Point>"#,
        #"<gml:Polygon><gml:exterior><gml:posList srsDimension="3">39.949 -75.161 5 39.949 -75.159 5 39.951 -75.159 5 39.951 -75.161 5</gml:posList></gml:exterior></gml:Polygon>"#,
    ])
    func gmlIsReadAsItsAttributesSay(shape: String) throws {
        #expect(
            try Reading(Sample.feed("<item><guid>a</guid><title>A</title><georss:where>\(shape)</georss:where></item>"))
                .isHome)
    }

    @Test(arguments: 1...20 as ClosedRange<UInt64>) func arcGISRingsInAnyOrderGiveTheSameGround(seed: UInt64) throws {
        var dice = Dice(seed: seed)
        let square = { (east: Double, half: Double) in
            [(-half, -half), (-half, half), (half, half), (half, -half), (-half, -half)].map {
                Coordinate.at(east + $0, $1)
            }
        }
        let rings = [square(0, 300), square(0, 200).reversed(), square(0, 100), square(1000, 300)]
        let shuffled = rings.map { (order: dice.pick(0...1000), ring: $0) }.sorted { $0.order < $1.order }
        let geometry: JSONValue = ["rings": shuffled.map { $0.ring.map { [$0.longitude, $0.latitude] } }]
        let feature: JSONValue = ["attributes": ["name": "Park"] as JSONValue, "geometry": geometry]

        let area = try #require(Reading((["features": [feature]] as JSONValue).line).stories.first?.places.first?.area)

        #expect([0, 150, 250, 500, 1000].map { area.contains(.at($0)) } == [true, false, true, false, true])
    }

    @Test func arcGISMultipointsArePlacesAndPathsAreLines() throws {
        let points = #"{"attributes":{"id":"a"},"geometry":{"points":[[-75.16,39.95],[-75.17,39.96]]}}"#
        let path = #"{"attributes":{"id":"b"},"geometry":{"paths":[[[-75.16,39.95],[-75.17,39.96]]]}}"#
        let reading = try Reading(#"{"features":[\#(points),\#(path)]}"#)
        #expect(reading.stories.map(\.places.count) == [2])
        #expect(reading.problems.joined().contains("only a line"))
    }

    @Test(arguments: [
        ("2027-03-14 02:30", "America/New_York", "2027-03-14T07:30:00Z"),
        ("2027-11-07 01:30", "America/New_York", "2027-11-07T05:30:00Z"),
        ("2027-09-05", "America/Santiago", "2027-09-05T04:00:00Z"),
        ("2027-03-28 02:30", "Europe/Berlin", "2027-03-28T01:30:00Z"),
    ])
    func aStartOnADayWhenTheClocksChangeIsNeverEarly(start: String, zone: String, instant: String) throws {
        let story = try Reading("lat,lon,start,time_zone\n39.95,-75.16,\(start),\(zone)").stories.first
        #expect(story?.schedule.start == Date(instant))
    }
}
