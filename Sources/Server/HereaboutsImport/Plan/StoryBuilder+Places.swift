import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

// Turns one row's location into places. Each goes into the story, or is left pending if there is a doubt about it. A
// pending place stays off the map until a person has checked it, or its address has been looked up.
extension StoryBuilder {
    /// Throws if the row must be rejected, and then adds none of its places.
    ///
    /// - Parameter check: Is given the story with only this row's places, and throws to reject the row.
    mutating func addPlaces(of row: RowGroup.Row, check: (Story) throws -> Void) throws {
        let source = source(of: row)
        var fields = source.fields(at: row.index)
        let shapes = try Self.shapes(of: row.location)
        var places = try shapes.enumerated().map { index, shape in
            // A row with several shapes gives several places: "a", "a#2", "a#3" and so on.
            let id = index == 0 ? row.placeID : "\(row.placeID)#\(index + 1)"
            return try place(id: id, shape: shape, fields: fields)
        }

        if imported.story.isTour { places = try stops(at: places, from: &fields, of: row) }
        // A later row of a story may have a title, a blurb or an image for its own place. That does not apply to a
        // *joined* spreadsheet, whose rows name articles from elsewhere and only add places to them. A row that is not
        // joined is in the same file as the story's first row, so their indices can be compared.
        if row.index != firstRow.index, !source.isJoinedToPosts {
            places = try addingOwnText(to: places, from: &fields, of: row)
        }
        for index in places.indices {
            // A spreadsheet that this server exported has further columns for a place's own text and image.
            source.editorColumns?.complete(&places[index], from: fields)
        }
        var storyOfRow = imported.story
        storyOfRow.places = places
        try check(storyOfRow)

        if case .address(_, let coordinatesProblem?) = row.location {
            addNote("its address is used instead, since \(coordinatesProblem)", about: row)
        }
        for (place, shape) in zip(places, shapes) {
            imported.placeIDsInRowOrder.append(place.id)
            if source.isJoinedToPosts { imported.joinedSheetNamesByPlaceID[place.id] = source.records.file }
            guard let doubt = doubt(about: shape, in: row.location) else {
                imported.story.places.append(place)
                continue
            }
            // The row's own coordinates are kept, even if they are out of range and the place has a placeholder.
            let pending = ImportedStory.PendingPlace(
                place: place, doubt: doubt, givenPosition: shape?.center, address: fields.address,
                file: source.records.file,
                rowNumber: fields.cells.line, mapLink: doubt == .noPin ? fields[.position] : nil)
            imported.pendingPlaces.append(pending)
        }
    }

    /// One shape for each place. A nil stands for a place whose position is not known yet.
    private static func shapes(of location: Location) throws(FieldError) -> [Shape?] {
        switch location {
        case .point(let point), .unwrappedPoint(let point): [.point(point)]
        case .shapes(let shapes): shapes
        case .linkWithNoPin(let viewCenter): [viewCenter.map(Shape.point)]
        case .address, .blank: [nil]
        case .unusable(let cause): throw FieldError(cause)
        }
    }

    private func place(id: String, shape: Shape?, fields: MappedRow) throws -> Place {
        if case .area(let area) = shape {
            try area.validate()
            return try StoryReader.place(id, area, fields)
        }
        // A place with no valid position will be pending, and has 0, 0 as a placeholder until its position is known.
        var center = Coordinate.nullIsland
        if let point = shape?.center, point.isValid { center = point }
        let circle = try StoryReader.circle(at: center, fields, orRadius: plan.options.radiusMeters)
        return try StoryReader.place(id, circle, fields)
    }

    /// Makes a row's places stops of a tour. An image or audio whose address cannot be read is ignored, with a note.
    /// Throws if the tour is full.
    private mutating func stops(at places: [Place], from fields: inout MappedRow, of row: RowGroup.Row) throws
        -> [Place]
    {
        guard imported.placeIDsInRowOrder.count + places.count <= Story.mostStops else {
            throw FieldError("a tour may have \(Story.mostStops) stops, and its tour has no room for more")
        }
        for field in [PlaceField.placeImage, .audio] {
            do {
                _ = try StoryReader.url(field, in: fields)
            } catch {
                fields.ignoredFields.append(field)
                addNote("a cell was ignored: \(error)", about: row)
            }
        }
        return try places.map { try StoryReader.stop($0, fields) }
    }

    /// Gives places whatever text their row has that differs from the story's. Throws if the row's schedule differs.
    /// Reading the row may mark some of `fields` as ignored, if their cells are unreadable and not needed.
    private mutating func addingOwnText(to places: [Place], from fields: inout MappedRow, of row: RowGroup.Row) throws
        -> [Place]
    {
        var storyOfRow = try readStory(from: &fields, of: row)
        storyOfRow.places = places
        // The story has had the import's default end applied, so the row needs it too before they are compared.
        storyOfRow.schedule.end = storyOfRow.schedule.end ?? plan.options.expiry

        // `addPlace` gives each place the text that differs, and appends it. It is called on a copy of the story with
        // no places, so that only this row's come back.
        var story = imported.story
        story.places = []
        try story.addPlace(of: storyOfRow, fields, firstRow: imported.rowNumber)
        return story.places
    }

    /// Nil if the shape can go on the map.
    private func doubt(about shape: Shape?, in location: Location) -> Doubt? {
        switch location {
        case .address:
            // The address is waiting to be looked up.
            return .waiting
        case .linkWithNoPin:
            return .noPin
        case .unwrappedPoint(let point):
            // The longitude was beyond 180°, and was brought back into range by whole turns. A web map gives such a
            // longitude after a pan round the world. But a longitude that has lost its decimal point looks the same,
            // and comes out far from the other places. So the point is trusted only if it is near them.
            return plan.expectedRegion.isAmongOthers(point) ? nil : .far
        case .point, .shapes, .blank, .unusable:
            guard let shape else { return .blank }
            let doubt = plan.expectedRegion.doubt(about: shape.center)
            // The doubt `.zero` takes 0, 0 for a missing position. But an area there was drawn there.
            if case .area = shape, doubt == .zero { return nil }
            return doubt
        }
    }
}
