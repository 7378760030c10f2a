import Foundation
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire

extension Source {
    /// Every story on or beside some traces, to score against and to give the baselines. No phone pays for these requests.
    package func survey(along traces: [Trace], zone: TimeZone = .gmt) throws(InputError) -> [Story] {
        guard case .tiles = self else {
            do {
                return try Fetch.stories(in: body(of: .places) ?? Data(), of: .places, zone: zone)
            } catch {
                throw InputError(
                    file: url.absoluteString, row: (error as? InputError)?.row,
                    (error as? InputError)?.message ?? "\(error)")
            }
        }
        let config = try config()
        var (tiles, stories) = (Set<Tile>(), [Story]())
        for trace in traces {
            var last: Coordinate?
            for point in trace.filledIn(everySeconds: 30).points
            where last?.distance(to: point.coordinate) ?? .infinity > 500 {
                last = point.coordinate
                tiles.formUnion(Tile.touching(Area(GeoCircle(center: point.coordinate, radiusMeters: 2500))))
            }
        }
        // A whole catalogue has tiles too, which spare the scorer the stories that are far from every trace.
        for tile in tiles.sorted() where config.coverage?.contains(tile) ?? true {
            var (number, count, bytes) = (1, 1, 0)
            while number <= count, let body = try body(of: .tile(tile), page: number) {
                do {
                    bytes += body.count
                    guard bytes <= Download.largestBytes else { throw FieldError("the tile is larger than 32 MB") }
                    let page = try TilePage(JSONValue(body))
                    stories += page.stories
                    (number, count) = (number + 1, page.count)
                } catch {
                    throw InputError(file: url(of: .tile(tile), page: number).absoluteString, "\(error)")
                }
            }
        }
        return TilePage.merge(stories)
    }

    private func config() throws(InputError) -> PublisherConfig {
        let body = try body(of: .config) ?? Data()
        do {
            return try PublisherConfig(JSONValue(body))
        } catch {
            throw InputError(file: url(of: .config).absoluteString, "\(error)")
        }
    }

    /// Nil for a tile that a file host does not have.
    private func body(of resource: Resource, page: Int = 1) throws(InputError) -> Data? {
        let url = url(of: resource, page: page)
        guard let reply = Downloader.shared.reply(to: Download(url: url)) else {
            throw InputError(
                file: url.absoluteString, "no whole reply of up to 32 MB came within 20 s. Is the server running?")
        }
        if case .tile = resource, page == 1, [403, 404].contains(reply.status) { return nil }
        guard reply.status == 200 else {
            throw InputError(file: url.absoluteString, "the reply had the status \(reply.status)")
        }
        return reply.body
    }
}
