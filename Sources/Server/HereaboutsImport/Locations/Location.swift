import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// What one row says of where it is.
enum Location: Sendable {
    case point(Coordinate)
    indirect case shapes([Shape])
    /// With the cause, if the row has coordinates that cannot be used.
    indirect case address(Address, insteadOf: String?)
    /// Its longitude was beyond 180, and has been brought back by whole turns.
    case wrapped(Coordinate)
    /// A link to a map that marks no spot, with the middle of its view.
    case unsettled(Coordinate?)
    case blank
    /// What it says cannot be read, or is no place.
    indirect case unusable(String)

    /// Coordinates come first. An address stands in for ones that are blank, zero or unreadable.
    init(_ row: Records.Row, _ fields: MappedRow) {
        do {
            let shapes = try Self.shapes(row, fields)
            if case .point(let point)? = shapes?.first, shapes?.count == 1, Position.isWrapped(point.longitude),
                abs(point.latitude) <= 90
            {
                self = .wrapped(Coordinate(latitude: point.latitude, longitude: Position.unwrapped(point.longitude)))
                return
            }
            for case .point(let point) in shapes ?? [] {
                try Position.checkUnprojected(point)
                if !point.swapped.isValid { try point.validate() }
            }
            switch (shapes?.first, shapes?.count) {
            case (_, nil): self = .blank
            case (nil, _): self = .unusable("it is only a line, and a place must be a point or a polygon")
            case (.point(let point), 1): self = .point(point)
            default: self = .shapes(shapes ?? [])
            }
        } catch let link as LinkWithNoPin {
            self = .unsettled(link.view)
        } catch {
            self = .unusable("\(error)")
        }
        if case .broken = row.geometry { return }
        guard soundCenter.map({ $0.latitude == 0 && $0.longitude == 0 }) ?? true, row.geometry != .shapes([]),
            let address = fields.address
        else { return }
        self = .address(address, insteadOf: { if case .unusable(let cause) = $0 { cause } else { nil } }(self))
    }

    var center: Coordinate? {
        switch self {
        case .wrapped(let point): point
        case .unsettled(let view): view
        default: soundCenter
        }
    }

    /// Nil unless the row gives it plainly.
    var soundCenter: Coordinate? {
        switch self {
        case .point(let point): point
        case .shapes(let shapes): shapes.first?.center
        default: nil
        }
    }

    /// For making an id.
    var key: String {
        if case .address(let address, _) = self { address.key } else { center?.key ?? "" }
    }

    private static func shapes(_ row: Records.Row, _ fields: MappedRow) throws -> [Shape]? {
        switch row.geometry {
        case .shapes(let shapes): return shapes
        case .broken(let cause): throw FieldError(cause)
        case .foreign: throw FieldError("its position was not converted to degrees")
        case nil: break
        }
        let position = fields[.position].flatMap { Position.isBlank($0) ? nil : $0 }
        do {
            if let point = try Position.point(latitude: fields[.latitude], longitude: fields[.longitude]) {
                // Some files have a projected X and Y beside a position in degrees.
                try Position.checkUnprojected(point)
                return [.point(point)]
            }
        } catch {
            // A position pasted whole into the latitude's cell.
            if fields[.longitude] == nil, let shapes = try? fields[.latitude].map(Position.shapes) { return shapes }
            guard position != nil else { throw error }
        }
        return try position.map(Position.shapes)
    }
}

extension Shape {
    var bounds: GeoCircle {
        switch self {
        case .point(let point): GeoCircle(center: point, radiusMeters: 0)
        case .area(let area): area.bounds
        }
    }

    var center: Coordinate {
        switch self {
        case .point(let point): point
        case .area(let area): area.bounds.center
        }
    }
}

extension MappedRow {
    var address: Address? {
        Address(
            street: self[.address], city: self[.city], state: self[.state], postalCode: self[.postalCode],
            country: self[.country])
    }
}
