import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Testing

@Suite struct HTTPTests {
    @Test(arguments: [
        "GET /healthz HTTP/1.1\r\n", "GET /healthz HTTP/1.1\r\nHost: a\r\nHost: b\r\n",
        "GET /healthz HTTP/1.1\r\nHost: a\r\nAccept : b\r\n",
        "GET /healthz%00x HTTP/1.1\r\nHost: a\r\n", "GET /healthz?a=%ff HTTP/1.1\r\nHost: a\r\n",
        "POST /v1/stories HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\nContent-Length: 5\r\n",
        "POST /v1/stories HTTP/1.1\r\nHost: a\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n",
    ])
    func whatAProxyCouldReadAnotherWayIsRefusedAndClosed(head: String) throws {
        let server = try TestServer()
        let wire = try Wire(port: server.http.port)
        wire.write(head + "\r\nGET /healthz HTTP/1.1\r\nHost: a\r\n\r\n")
        let answer = try wire.answer()
        #expect(answer.status == 400 && !answer.text.contains("HTTP/1.1 200"))
        withExtendedLifetime(server) {}
    }

    @Test(arguments: [
        ("Content-Length: 101\r\n\r\n", "413 too_large"),
        ("Transfer-Encoding: chunked\r\n\r\n65\r\n" + String(repeating: "x", count: 101), "413 too_large"),
        ("Content-Length: 50\r\n\r\n{", "408 too_slow"), ("X-Slow: a", "408 too_slow"),
    ])
    func aLargeOrSlowRequestIsRefusedUnfinished(rest: String, fault: String) throws {
        var limits = HTTPServer.Limits()
        (limits.bodyBytes, limits.requestTime) = (100, fault.hasPrefix("408") ? .milliseconds(100) : .seconds(60))
        let server = try TestServer(limits: limits)
        let wire = try Wire(port: server.http.port)
        wire.write("POST /v1/stories HTTP/1.1\r\nHost: a\r\n" + rest)
        #expect(try wire.answer().fault == fault)
        #expect(try server.get("/healthz").status == 200)
    }

    @Test func bodiesShareOneBudgetThatIsGivenBack() throws {
        var limits = HTTPServer.Limits()
        (limits.bufferedBytes, limits.smallBodyBytes) = (1000, 500)
        var server = try TestServer(limits: limits)
        func post(bytes: Int) throws -> String {
            let wire = try Wire(port: server.http.port)
            wire.write(
                "POST /v1/stories HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: \(bytes)\r\n\r\n"
                    + String(repeating: "x", count: bytes))
            let answer = try wire.answer()
            #expect(answer.status != 503 || answer.headers["retry-after"] == "1")
            return "\(answer.status)"
        }
        #expect(try post(bytes: 1001) == "503")
        for _ in 0..<3 { #expect(try eventually { try post(bytes: 900) == "401" }) }
        limits.bufferedBytes = 0
        server = try TestServer(limits: limits)
        #expect(try post(bytes: 500) == "401" && post(bytes: 501) == "503")
    }

    @Test func aBodyWriterAgreesWithStringsAsItGrows() {
        var writer = BodyWriter(capacity: 0)
        var expected = ""
        for number in [0, 7, 99, 100, 999, 1000, 123_456, 2_001_511_444] + Array(5000..<5040) {
            writer.append(hundredths: number)
            writer.append(Array("-, -".utf8), in: 1..<3)
            expected += String(format: "%.2f, ", Double(number) / 100)
        }
        let written = writer.finish()
        #expect(written == Array(expected.utf8))
    }

    @Test func aConnectionIsKeptForTheNextRequest() throws {
        let server = try TestServer()
        let wire = try Wire(port: server.http.port)
        wire.write(
            "GET /v1/stories HTTP/1.1\r\nHost: a\r\n\r\nHEAD /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")
        let first = try wire.answer()
        #expect(first.status == 401 && first.text.contains("HTTP/1.1 200") && first.text.hasSuffix("\r\n\r\n"))
        #expect(try server.client(nil)("PUT /healthz").fault == "405 method_not_allowed")
    }

    @Test func aFloodOfParametersIsRefused() throws {
        #expect(try TestServer().get("/healthz?a" + String(repeating: "&a", count: 600)).fault == "414 too_large")
    }

    @Test func aRefusedWriteIsNotCarriedOut() throws {
        let server = try TestServer()
        let editor = try server.client(.publish)
        #expect(try editor("POST /v1/stories?a" + String(repeating: "&a", count: 60), Story.at(0)).status == 414)
        // Stopping waits for every request that reached a worker.
        server.http.stop()
        #expect(try server.site.database.read { try $0.story("a") } == nil)
    }

    @Test func eachClientHasItsOwnRate() throws {
        let server = try TestServer { ($0.rateLimit, $0.trustsProxy) = (1, true) }
        let statuses = try (0..<60).map {
            try server.get("/healthz", "X-Forwarded-For: 192.0.2.\($0), 198.51.100.1").status
        }
        #expect(statuses.prefix(10).allSatisfy { $0 == 200 } && statuses.contains(429))
        #expect(try server.get("/healthz", "X-Forwarded-For: 198.51.100.2").status == 200)
    }

    @Test func logsAndMetricsHoldNoPositionOrKey() throws {
        let server = try TestServer([.at(0)]) { $0.logsEveryRequest = true }
        let editor = try server.client(.publish)
        for path in [Coordinate.home.tilePath, Coordinate.home.nearestPath, "/39.95/-75.16", "/"] {
            try editor("GET " + path)
        }
        let (metrics, log) = (try server.get("/metrics").text, server.shared.log.withLock { $0 })
        #expect(
            metrics.contains(
                #"hereabouts_request_seconds_count{route="/v1/places/nearest",method="GET",status="200"} 1"#))
        let routes = try log.split(separator: "\n").map { try JSONValue(parsing: String($0), file: "")["route"]?.text }
        #expect(routes == ["/v1/tiles/{row}/{file}", "/v1/places/nearest", "none", "/", "/metrics"])
        for secret in ["-75.16", "2079/", "127.0.0.1", "hk_"] { #expect(!(log + metrics).contains(secret)) }
    }

    @Test func theOpenAPIDocumentHasEveryRouteAndNoOther() throws {
        let server = try TestServer()
        #expect(
            try server.service.operations.filter { !OpenAPI.isPage($0) }.sorted() == OpenAPI.operations.sorted()
                && server.get("/openapi.json").json == OpenAPI.document)
        var answer = try server.get("/healthz")
        answer.body = Data(#"{"status":1,"extra":1}"#.utf8)
        #expect(OpenAPI.faults(in: answer, to: "GET /healthz").count == 3)
    }
}
