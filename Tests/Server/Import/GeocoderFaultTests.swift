import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsText
import Synchronization
import Testing

@testable import HereaboutsIngest

/// A geocoder that refuses, leaves out or mistakes an address.
@Suite struct GeocoderFaultTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer()
        desk = try server.person(.admin)
    }

    private func look(up addresses: [String], with provider: String, at geocoder: StandIn) throws {
        try desk.bring(
            ["a.csv": (["title,address"] + addresses.map { "\($0),\($0)" }).joined(separator: "\n")], ["publish": true])
        try desk.choose(provider, at: geocoder)
        try desk.waitForGeocoder()
    }

    /// Answers for the first rows of a batch, or refuses one that has "Bad" in it.
    private static func census(answering count: Int) throws -> StandIn {
        try StandIn { request in
            let rows = String(decoding: request.body, as: UTF8.self).split(whereSeparator: \.isNewline).filter {
                $0.contains(" St,")
            }
            guard !rows.contains(where: { $0.contains("Bad") }) else { return Response(status: 400) }
            return Response(
                text: rows.prefix(count).map { #"\#($0.prefix { $0 != "," }),a,Match,Exact,b,"-75.16,39.95""# }.joined(
                    separator: "\n"))
        }
    }

    @Test func rowsThatTheCensusLeavesOutAreAskedForAgain() throws {
        try look(up: (1...5).map { "\($0) Pine St" }, with: "census", at: Self.census(answering: 2))
        #expect(try server.liveTitles.count == 5)
    }

    @Test(arguments: ["census", "nominatim"]) func oneRefusedAddressGoesToReviewAndHoldsUpNoOther(provider: String)
        throws
    {
        let nominatim = try StandIn {
            $0["q"]?.contains("Bad") == true ? Response(status: 400) : Sample.nominatim((.home, 30))
        }
        try look(
            up: ["1 Bad St"] + (2...6).map { "\($0) Pine St" }, with: provider,
            at: provider == "census" ? Self.census(answering: 9) : nominatim)
        #expect(try server.liveTitles.count == 5)
        #expect(try desk.review.read("items.doubt") == "no_answer")
        #expect(nominatim.requests.count { $0["q"]?.contains("Bad") == true } <= 3)
    }

    @Test func aMatchWithoutTheHouseNumberGoesToReview() throws {
        let geocoder = try StandIn { request in
            let parts: JSONValue = [
                "road": "Pine Street", "house_number": request["addressdetails"] == "1" ? "10;12" : nil,
            ]
            return Response(
                json: [["lat": "39.95", "lon": "-75.16", "place_rank": 30, "address": parts] as JSONValue].json)
        }
        try look(up: ["12 Pine St", "100 Pine St", "5th & Pine"], with: "nominatim", at: geocoder)
        #expect(try server.liveTitles == ["12 Pine St"])
        #expect(try desk.review.read("items.doubt") == "several_matches corner")
    }

    @Test(arguments: [
        ("12A Pine St", true), ("12-14 Pine St", true), ("Pine Street 12", true), ("Barnes & Noble; 12 Pine St", true),
        ("14A Pine St", false), ("Pine Street 14", false), ("12 Oak St", false), ("Broad & Market", false),
    ])
    func aMatchMustHaveTheNumberAndTheStreet(address: String, isPlaced: Bool) throws {
        let parts: JSONValue = ["road": "Pine Street", "house_number": "12"]
        let result: JSONValue = ["lat": "39.95", "lon": "-75.16", "place_rank": 30, "address": parts]
        try look(up: [address], with: "nominatim", at: StandIn { _ in Response(json: [result].json) })
        #expect(try server.liveTitles == (isPlaced ? [address] : []))
    }

    @Test func answersThatAreAlwaysCutShortCostNoAddress() throws {
        try look(up: (1...8).map { "\($0) Pine St" }, with: "census", at: Self.census(answering: 1))
        #expect(try server.liveTitles.count == 8)
    }

    @Test func anAddressThatGotNoAnswerIsAskedAgainWhenItIsImportedAgain() throws {
        let isRefusing = Atomic(true)
        let geocoder = try StandIn { _ in
            isRefusing.load(ordering: .relaxed) ? Response(status: 400) : Sample.nominatim((.home, 30))
        }
        try look(up: ["1 Pine St"], with: "nominatim", at: geocoder)
        isRefusing.store(false, ordering: .relaxed)
        try desk.bring(["a.csv": "title,address\n1 Pine St,1 Pine St"], ["publish": true])
        try desk.waitForGeocoder()
        #expect(try server.liveTitles == ["1 Pine St"])
    }

    @Test func aRunOfRefusalsWaitsOnlyAMoment() {
        var retries = GeocoderRetries()
        let refusal = GeocoderError(cause: "400", isAboutRequest: true)
        let waits = (1...20).map { retries.recordFailure(refusal, of: ["\($0)"]).waitSeconds }
        #expect(waits.filter { $0 > 0 } == [10, 20])
    }

    @Test func anAddressThatAlwaysFailsIsGivenUpEvenIfItIsTheLast() {
        var retries = GeocoderRetries()
        let outcomes = (1...6).map { _ in retries.recordFailure(GeocoderError(cause: "500"), of: ["a"]).exhausted }
        #expect(outcomes == [[], [], [], [], [], ["a"]])
    }

    @Test(arguments: [nil, "Fri, 31 Dec 2100 00:00:00 GMT", "Sat, 01 Jan 2000 00:00:00 GMT"])
    func searchesRestAfterA429(retryAfter: String?) throws {
        let geocoder = try StandIn { _ in
            retryAfter.map { Response(status: 429).with("Retry-After", $0) } ?? Response(status: 429)
        }
        try desk.choose("nominatim", at: geocoder)
        for query in ["A", "B", "C"] { try desk.editor("POST /search", ["query": query]) }
        #expect(geocoder.requests.count == 1)
    }

    @Test func aSearchThatFindsNothingIsNotRepeatedForADay() throws {
        let geocoder = try StandIn { _ in Sample.nominatim() }
        try desk.choose("nominatim", at: geocoder)
        for hours in [0.0, 23, 2] {
            server.pass(seconds: 3600 * hours)
            try desk.editor("POST /search", ["query": "Nowhere"])
        }
        #expect(geocoder.requests.count == 2)
    }

    @Test func openStreetMapIsCreditedWhileNominatimIsChosen() throws {
        let geocoder = try StandIn { _ in Sample.nominatim((.home, 30)) }
        try desk.choose("nominatim", at: geocoder)
        #expect(try server.get("/v1/config.json").json.read("attribution").contains("OpenStreetMap"))
        #expect(try server.get("/reader/site.json").json.read("geocoder_credit").contains("OpenStreetMap"))
        #expect(try desk.editor("POST /search", ["query": "Hall"]).json.read("credit").contains("OpenStreetMap"))
    }
}
