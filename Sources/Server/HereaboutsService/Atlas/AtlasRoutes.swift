import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsText
import HereaboutsWire

/// The public routes, which are answered from memory.
struct AtlasRoutes {
    let site: Site
    /// How long a cache may answer without asking again.
    let cacheSeconds: Int

    var routes: [Route] {
        let caching = "public, max-age=\(cacheSeconds), must-revalidate"
        return [
            Route(public: "/v1/places/nearest", nearest),
            Route(public: "/v1/tiles/{row}/{file}") { try page($0).response(to: $0.request, cacheControl: caching) },
            Route(public: "/v1/config.json") { site.atlas.config.response(to: $0.request, cacheControl: caching) },
            Route(public: "/v1/catalog/stories.json") {
                try wholeCatalog().stories.response(to: $0.request, cacheControl: caching)
            },
            Route(public: "/v1/catalog/deals.json") {
                try wholeCatalog().deals.response(to: $0.request, cacheControl: caching)
            },
            Route(public: "/v1/places", work: .publicReads, inBox),
            Route(public: "/places.json", work: .publicReads, forHereApp),
        ]
    }

    private func wholeCatalog() throws -> WholeCatalog {
        guard let catalog = site.atlas.wholeCatalog else {
            throw HTTPError(404, "not_found", "the catalogue is too large to fetch whole. Ask for tiles")
        }
        return catalog
    }

    /// The file is `COLUMN.json`, or `COLUMN-PAGE.json` after the first page, so that a plain file host can serve the same.
    private func page(_ call: Call) throws -> Document {
        let file = call.values[1].utf8
        let numbers =
            ([call.values[0].utf8[...]]
            + file.dropLast(5).split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false))
            .map { $0.allSatisfy(\.isDigit) ? Int(Substring($0)) ?? -1 : -1 }
        guard call.values[1].hasSuffix(".json"), numbers.count <= 3,
            let tile = Tile(row: numbers[0], column: numbers[1])
        else {
            throw HTTPError(404, "not_found", "there is no such tile")
        }
        let (pages, index) = (site.atlas.sheets[tile.key]?.pages ?? [], numbers.count == 3 ? numbers[2] - 1 : 0)
        if pages.isEmpty, index == 0 { return Sheet.emptyPage }
        guard pages.indices.contains(index) else { throw HTTPError(404, "not_found", "the tile has no such page") }
        return pages[index]
    }

    private func nearest(_ call: Call) throws -> Response {
        let atlas = site.atlas
        let found = try search(atlas, call, longitude: "lon")
        var body = BodyWriter(capacity: found.count * 192)
        body.append(#"{"places":["#)
        for (number, place) in found.enumerated() {
            if number > 0 { body.append(",") }
            atlas.index.centers[place.sheet].appendSummary(at: place.index, to: &body)
            body.append(#","distance_meters":"#)
            body.append(hundredths: Int((place.meters * 100).rounded()))
            body.append("}")
        }
        body.append("]}")
        return Response(body: body.finish()).with("Cache-Control", "no-store")
    }

    private func search(_ atlas: Atlas, _ call: Call, longitude: String) throws -> [Neighbor] {
        let point = Coordinate(
            latitude: try call.degrees("lat", upTo: 90), longitude: try call.degrees(longitude, upTo: 180))
        return atlas.index.nearest(try call.integer("limit", in: 1...1000) ?? 10, to: point)
    }

    private func inBox(_ call: Call) throws -> Response {
        guard let box = try call.box("bbox") else { throw FieldError("bbox is missing", field: "bbox") }
        let (limit, offset) = (
            try call.integer("limit", in: 1...1000) ?? 500, try call.integer("offset", in: 0...100_000_000) ?? 0
        )
        let matches = site.atlas.places(
            latitudes: box.south...box.north, longitudes: box.longitudes, skipping: offset, count: limit + 1)
        let features = try matches.prefix(limit).map { try $0.sheet.story(at: $0.index) }.map {
            GeoJSON.feature($0.places[0], of: $0)
        }
        let json: JSONValue = [
            "type": "FeatureCollection", "features": features,
            "next_offset": matches.count > limit ? (offset + limit).json : .null,
        ]
        return Response(type: "application/geo+json", body: json.bytes).with("Cache-Control", "no-cache")
    }

    /// The HERE app drops a place whose identifiers or links are not strings, so a missing link is an empty one.
    ///
    /// It reads no config and knows no hours. So it gets nothing while alerts are off, and no story that has hours.
    private func forHereApp(_ call: Call) throws -> Response {
        let atlas = site.atlas
        let stories = try search(atlas, call, longitude: "lng").map {
            try atlas.index.sheets[$0.sheet].story(at: $0.index)
        }
        let data = stories.filter { atlas.alertsEnabled && $0.schedule.hours.isEmpty }.map { story -> JSONValue in
            let (place, link) = (story.places[0], story.link?.absoluteString ?? "")
            let location: JSONValue = [
                "lat": place.area.bounds.center.latitude, "lng": place.area.bounds.center.longitude,
            ]
            let post: JSONValue = [
                "identifier": story.id, "title": story.title, "blurb": story.blurb, "url": link, "url_short": link,
                "image_url": story.image?.absoluteString.json ?? .null,
                "publication_name": story.publisher?.json ?? .null,
                "publication_twitter": JSONValue.null,
            ]
            return [
                "identifier": place.id, "title": place.title ?? story.title, "blurb": place.blurb ?? story.blurb,
                "image_url": (place.image ?? story.image)?.absoluteString.json ?? .null,
                "radius": place.area.bounds.radiusMeters,
                "location": location, "post": post,
            ]
        }
        return Response(json: ["meta": ["count": data.count] as JSONValue, "data": data]).with(
            "Cache-Control", "no-store")
    }
}
