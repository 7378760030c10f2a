import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsText
import Testing

@testable import HereaboutsIngest

/// A geocoder that refuses, leaves out or mistakes an address. Stand-ins play Nominatim and the US Census geocoder.
@Suite struct GeocoderFaultTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    /// Imports a story for each address, with the address as its title. Each is published once it has a place.
    private func importStories(at addresses: [String]) throws {
        let sheet = Sample.csv(header: "title,address", rows: addresses.map { "\($0),\($0)" })
        try admin.runImport(["a.csv": sheet], ["publish": true])
    }

    /// Imports a story for each address, and waits until the geocoder has been asked about them all.
    private func geocode(_ addresses: [String], with provider: String, at geocoder: StandIn) throws {
        try importStories(at: addresses)
        try admin.useGeocoder(provider, at: geocoder)
        try admin.waitForGeocoder()
    }

    private func pineStreet(_ houseNumbers: ClosedRange<Int>) -> [String] {
        houseNumbers.map { "\($0) Pine St" }
    }

    /// A Census geocoder that answers only the first rows of a batch, and refuses a batch that has "Bad" in it.
    private static func census(answeringAtMost rowCount: Int) throws -> StandIn {
        try StandIn { request in
            let formLines = String(decoding: request.body, as: UTF8.self).split(whereSeparator: \.isNewline)
            let rows = formLines.filter { $0.contains(" St,") }
            if rows.contains(where: { $0.contains("Bad") }) { return Response(status: 400) }

            let matches = rows.prefix(rowCount).map { row in
                let id = row.prefix { $0 != "," }
                return #"\#(id),a,Match,Exact,b,"-75.16,39.95""#
            }
            return Response(text: matches.joined(separator: "\n"))
        }
    }

    /// Nominatim's answer with one match, on Pine Street.
    private static func matchOnPineStreet(houseNumber: String?) -> Response {
        let address: JSONValue = ["road": "Pine Street", "house_number": houseNumber]
        let match: JSONValue = ["lat": "39.95", "lon": "-75.16", "place_rank": 30, "address": address]
        return Response(json: [match].json)
    }

    // MARK: Addresses that get no answer

    @Test func rowsThatTheCensusLeavesOutAreAskedForAgain() throws {
        try geocode(pineStreet(1...5), with: "census", at: Self.census(answeringAtMost: 2))

        #expect(try server.liveTitles.count == 5)
    }

    @Test func everyAddressIsPlacedEvenIfEveryAnswerIsCutShort() throws {
        try geocode(pineStreet(1...8), with: "census", at: Self.census(answeringAtMost: 1))

        #expect(try server.liveTitles.count == 8)
    }

    @Test(arguments: ["census", "nominatim"])
    func oneRefusedAddressGoesToReviewAndHoldsUpNoOther(provider: String) throws {
        let asksForBadAddress: @Sendable (Request) -> Bool = { $0["q"]?.contains("Bad") == true }
        let nominatim = try StandIn { request in
            asksForBadAddress(request) ? Response(status: 400) : Sample.nominatim((.home, 30))
        }
        let geocoder = try provider == "census" ? Self.census(answeringAtMost: 9) : nominatim

        try geocode(["1 Bad St"] + pineStreet(2...6), with: provider, at: geocoder)

        #expect(try server.liveTitles.count == 5)
        #expect(try admin.review.all("items.doubt") == ["no_answer"])
        #expect(nominatim.requests.count(where: asksForBadAddress) <= 3)
    }

    @Test func anAddressThatGotNoAnswerIsAskedAgainWhenItIsImportedAgain() throws {
        let geocoder = try StandIn { _ in Response(status: 400) }
        defer { withExtendedLifetime(geocoder) {} }
        try geocode(["1 Pine St"], with: "nominatim", at: geocoder)

        geocoder.answer { _ in Sample.nominatim((.home, 30)) }
        try importStories(at: ["1 Pine St"])
        try admin.waitForGeocoder()

        #expect(try server.liveTitles == ["1 Pine St"])
    }

    // MARK: Matches for another address

    @Test func aMatchWithoutTheHouseNumberGoesToReview() throws {
        let geocoder = try StandIn { request in
            // Nominatim gives the house number only when it is asked for the address's details.
            Self.matchOnPineStreet(houseNumber: request["addressdetails"] == "1" ? "10;12" : nil)
        }

        try geocode(["12 Pine St", "100 Pine St", "5th & Pine"], with: "nominatim", at: geocoder)

        #expect(try server.liveTitles == ["12 Pine St"])
        #expect(try admin.review.all("items.doubt") == ["several_matches", "corner"])
    }

    @Test(arguments: [
        ("12A Pine St", true), ("12-14 Pine St", true), ("Pine Street 12", true), ("Barnes & Noble; 12 Pine St", true),
        ("14A Pine St", false), ("Pine Street 14", false), ("12 Oak St", false), ("Broad & Market", false),
    ])
    func aMatchMustHaveTheNumberAndTheStreet(address: String, isPlaced: Bool) throws {
        let geocoder = try StandIn { _ in Self.matchOnPineStreet(houseNumber: "12") }

        try geocode([address], with: "nominatim", at: geocoder)

        #expect(try server.liveTitles == (isPlaced ? [address] : []))
    }

    // MARK: Retries

    @Test func twentyRefusalsInARowCauseOnlyTwoShortWaits() {
        var retries = GeocoderRetries()
        let refusal = GeocoderError(cause: "400", isBadRequest: true)

        let waitSeconds = (1...20).map { retries.recordFailure(refusal, of: ["\($0)"]).waitSeconds }

        #expect(waitSeconds.filter { $0 > 0 } == [10, 20])
    }

    @Test func anAddressThatAlwaysFailsIsGivenUpEvenIfNoOtherIsWaiting() {
        var retries = GeocoderRetries()
        let failure = GeocoderError(cause: "500")

        let givenUpAfterEachTry = (1...6).map { _ in retries.recordFailure(failure, of: ["a"]).exhausted }

        #expect(givenUpAfterEachTry == [[], [], [], [], [], ["a"]])
    }

    // MARK: An editor's searches

    @Test(arguments: [nil, "Fri, 31 Dec 2100 00:00:00 GMT", "Sat, 01 Jan 2000 00:00:00 GMT"])
    func searchesPauseOnceTheGeocoderSaysThatThereAreTooMany(retryAfter: String?) throws {
        let geocoder = try StandIn { _ in
            let tooManyRequests = Response(status: 429)
            guard let retryAfter else { return tooManyRequests }
            return tooManyRequests.with("Retry-After", retryAfter)
        }
        try admin.useGeocoder("nominatim", at: geocoder)

        for query in ["A", "B", "C"] {
            try admin.editor("POST /search", ["query": query])
        }

        #expect(geocoder.requests.count == 1)
    }

    @Test func aSearchThatFindsNothingIsNotRepeatedForADay() throws {
        let geocoder = try StandIn { _ in Sample.nominatim() }
        try admin.useGeocoder("nominatim", at: geocoder)
        try admin.editor("POST /search", ["query": "Nowhere"])

        server.pass(seconds: 23 * 3600)
        try admin.editor("POST /search", ["query": "Nowhere"])
        #expect(geocoder.requests.count == 1)

        server.pass(seconds: 2 * 3600)
        try admin.editor("POST /search", ["query": "Nowhere"])
        #expect(geocoder.requests.count == 2)
    }

    @Test func openStreetMapIsCreditedWhileNominatimIsChosen() throws {
        let geocoder = try StandIn { _ in Sample.nominatim((.home, 30)) }
        defer { withExtendedLifetime(geocoder) {} }

        try admin.useGeocoder("nominatim", at: geocoder)

        #expect(try server.get("/v1/config.json").json.read("attribution").contains("OpenStreetMap"))
        #expect(try server.publicSettings.read("credits.text").contains("OpenStreetMap"))
        #expect(try admin.editor("POST /search", ["query": "Hall"]).json.read("credit").contains("OpenStreetMap"))
    }
}
