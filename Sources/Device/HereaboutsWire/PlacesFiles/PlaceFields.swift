/// The cells of one row of a places file, or the properties of one GeoJSON feature. ``StoryReader`` reads them.
///
/// It is a protocol so that an import can look cells up in its own rows, without copying each row to a dictionary.
package protocol PlaceFields {
    /// The text of a cell, or nil if the cell is blank or the file has no such column.
    subscript(field: PlaceField) -> String? { get }
}

extension [PlaceField: String]: PlaceFields {}
