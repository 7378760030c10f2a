import Foundation
import HereaboutsText
import Testing

/// `hereabouts simulate --tour`, on the tour of Old City.
@Suite struct SimulateTourTests {
    private let scratch: Scratch

    init() throws {
        scratch = try .withExample()
        let tour = try String(contentsOfFile: Checkout.path("Examples/philadelphia/tour.csv"), encoding: .utf8)
        try scratch.write("tour.csv", tour)
    }

    @Test func withNoTraceAllEightStopsAreToldInOrder() throws {
        let json = try scratch.hereabouts("simulate --places tour.csv --tour old-city --json").json
        let alerts = try #require(json["runs"]?.elements?.first?["alerts"]?.elements)
        #expect(alerts.map { $0["place"]?.text } == (1...8).map { "old-city-\($0)" })
    }

    @Test(arguments: [("walk", 4, "2 of 8 stops told"), ("car", 1, "0 of 8 stops told")])
    func aTraceIsFollowed(mode: String, minutes: Int, total: String) throws {
        // It goes west along Arch Street, past the fourth stop and then the third.
        let trace = """
            time,lat,lon,mode
            2026-05-16T16:00:00Z,39.9522,-75.1440,\(mode)
            2026-05-16T16:0\(minutes):00Z,39.9526,-75.1486,\(mode)
            """
        try scratch.write("arch.csv", trace)
        #expect(try scratch.hereabouts("simulate arch.csv --places tour.csv --tour old-city").output.contains(total))
    }

    @Test(arguments: [
        ("--places tour.csv --tour old-cty", "Did you mean old-city?"),
        ("--places places.csv --tour city-hall", "is not a tour"),
        ("--places tour.csv --tour old-city --compare", "Give --tour or --compare, not both"),
    ])
    func aMistakeIsExplained(options: String, message: String) throws {
        #expect(try scratch.hereabouts("simulate \(options)").errors.contains(message))
    }
}
