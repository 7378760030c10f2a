import HereaboutsHTTP
import Testing

/// How the path and query of a request are split and decoded.
@Suite struct RequestTargetTests {
    @Test(arguments: [
        ("/v1/stories", ["v1", "stories"]),
        ("http://example.org/v1/stories", ["v1", "stories"]),
        ("/a%2Fb/c+d", ["a/b", "c+d"]),
        ("/caf%C3%a9/é%20", ["café", "é "]),
        ("/%2541", ["%41"]),
        ("/%EF%BB%BFmetrics", ["\u{FEFF}metrics"]),
        ("/%CC%81", ["\u{301}"]),
    ])
    func aPathIsSplitAndThenDecodedOnce(target: String, segments: [String]) throws {
        #expect(try request(for: target).path == segments)
    }

    @Test func aQueryIsSplitAndThenDecodedWithPlusAsASpace() throws {
        let query = try request(for: "/?q=old+city%2B%26more&flag&a%3Db=c=d").query

        #expect(query.map(\.name) == ["q", "flag", "a=b"])
        #expect(query.map(\.value) == ["old city+&more", "", "c=d"])
    }

    @Test(arguments: ["/%", "/%4", "/%zz", "/%+1", "/%00", "/?a=%ff%0"])
    func aBrokenOrNullEscapeIsRefused(target: String) {
        let error = #expect(throws: HTTPError.self) { try request(for: target) }

        #expect(error?.message == "the address has a broken or null % escape")
    }

    @Test(arguments: ["/%ff", "/%C0%80", "/?a=%ED%A0%80"])
    func escapesThatAreNotUTF8AreRefused(target: String) {
        let error = #expect(throws: HTTPError.self) { try request(for: target) }

        #expect(error?.message == "the address is not UTF-8")
    }

    private func request(for target: String) throws -> Request {
        try Request(method: "GET", target: Array(target.utf8), isHTTP11: true, headers: [("host", "a")], peer: "::1")
    }
}
