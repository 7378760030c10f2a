import Foundation
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsPush
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsTesting
import HereaboutsWire

/// h2load, the client and the whole pipeline, in turn, against one nginx that says 200 to everything.
enum PushTrial {
    static func figures() throws -> [Figure] {
        let (workshop, identity) = (try Workshop(), SigningKey())
        let (clock, certificate) = (try SharedClock(in: workshop.path), identity.loopbackCertificate)
        let (nginx, port) = try startNginx(in: workshop, key: identity.pem, certificate: certificate)
        defer { kill(nginx.processIdentifier, SIGKILL) }
        clock.now = City.opening
        let token = ProviderToken(key: SigningKey(), keyID: "BENCHKEY00", teamID: "BENCHTEAM0")
        let client = APNsClient(
            .init(host: "127.0.0.1", port: port, authority: certificate), token: token, topic: APNsStandIn.topic
        ) { clock.now }
        let site = try Site(database: Database(folder: workshop.path + "/data")) { clock.now }
        note("registering \(City.installs) installs")
        try City.populate(site.database)
        let outbox = Outbox(site: site, senders: .init(production: client), log: Log { _ in })
        let payload = DealPush(.wake(usesCachedFix: false, recalled: []), expires: .distantFuture).payload
        try Data(payload).write(to: URL(fileURLWithPath: workshop.path + "/body"))
        let headers = [
            "authorization: bearer \(token.text(at: clock.now))", "apns-topic: \(APNsStandIn.topic)",
            "apns-push-type: background", "apns-priority: 5", "apns-expiration: 1778950000",
            "apns-collapse-id: hereabouts.wake",
        ]
        try workshop.write("paths", (0..<10_000).map { "https://127.0.0.1:\(port)/3/device/\(City.token($0))" })
        let message = Push.Message(
            payload: payload, isSilent: true, expires: .distantFuture, collapseID: "hereabouts.wake")
        let batch = (0..<4000).map { Push(token: City.token($0), message: message) }

        let rounds = try (0..<5).map { round in
            let report = try workshop.run(
                ["h2load", "-n\(City.installs)", "-c1", "-m1000", "-i", "paths", "-d", "body"]
                    + headers.flatMap { ["-H", $0] })
            guard try report.number(after: "status codes:") == Double(City.installs) else {
                throw Failure(description: "h2load failed: \(report)")
            }
            let alone = try timed {
                for _ in 0..<City.installs / batch.count where !client.send(batch).allSatisfy({ $0 == .accepted }) {
                    throw Failure(description: "the client failed")
                }
            }
            clock.now += 3600
            var deal = Story(
                id: "d\(round)", title: "For everyone", schedule: Schedule(end: clock.now + 3000),
                places: [Place(id: "p", area: Area(GeoCircle(center: City.middle, radiusMeters: 40_000)))])
            deal.kind = .deal(.freshFix)
            _ = try site.edit(as: Change.Label(.edit)) { try $0.save(deal, as: .published, by: .person) }
            clock.now += 10
            let whole = try timed { try outbox.work() }
            let stored = try site.database.read {
                try $0.number("SELECT COUNT(*) FROM pushes WHERE state = 'accepted'")
            }
            guard stored == (round + 1) * City.installs else {
                throw Failure(description: "\(stored) outcomes were stored")
            }
            return [try report.number(after: "s, "), Double(City.installs) / alone, Double(City.installs) / whole]
        }
        let median = { (figure: ([Double]) -> Double) in rounds.map(figure).sorted()[rounds.count / 2] }
        return [
            Figure("h2load, requests/s", median { $0[0] }), Figure("The client, pushes/s", median { $0[1] }),
            Figure("The client, share of h2load's rate", median { $0[1] / $0[0] }, digits: 2, least: 0.5),
            Figure("The pipeline, installs/s", median { $0[2] }),
            Figure("The pipeline, share of h2load's rate", median { $0[2] / $0[0] }, digits: 2, least: 0.2),
            Figure("Peak memory, MB", try peakMegabytes(of: getpid()), most: 500),
        ]
    }

    private static func startNginx(in workshop: Workshop, key: String, certificate: String) throws -> (Process, Int) {
        let free = try HTTPServer(host: "127.0.0.1", port: 0, responder: FixedBody(bytes: 0))
        free.stop()
        try workshop.write("tls.pem", [key, certificate])
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map { "\($0)_temp_path temporary;" }
            .joined(separator: " ")
        try workshop.write(
            "nginx.conf",
            [
                """
                daemon off; master_process off; pid nginx.pid; events {}
                http { access_log off; keepalive_requests 100000000; http2_max_concurrent_streams 1000; \(temporary)
                  server { listen 127.0.0.1:\(free.port) ssl http2; ssl_certificate tls.pem; ssl_certificate_key tls.pem; return 200; } }
                """
            ])
        let (process, _) = try workshop.start([
            "/usr/sbin/nginx", "-p", workshop.path, "-c", "nginx.conf", "-e", "stderr",
        ])
        sleep(1)
        return (process, free.port)
    }
}
