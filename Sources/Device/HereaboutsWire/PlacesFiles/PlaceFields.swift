/// The cells of one row of a places file, or the properties of one GeoJSON feature. A places file lists stories and
/// where they apply, and ``StoryReader`` turns each of its rows into a story.
///
/// It is a protocol so that the server's importer can look cells up in its own rows, without copying each row to a
/// dictionary.
package protocol PlaceFields {
    /// The text of a cell, or nil if the cell is blank or the file has no such column.
    subscript(field: PlaceField) -> String? { get }
}

// A dictionary's own subscript meets the requirement, provided that whoever fills it leaves blank cells out.
extension [PlaceField: String]: PlaceFields {}
