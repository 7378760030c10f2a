/// The coordinate system that an imported geometry is written in. The reader of the file's format records it, and
/// ``Reprojection`` converts from it to latitude and longitude.
struct SourceSystem: Hashable {
    /// Which number of a position comes first. On a map grid, the *easting* is the distance east, and the *northing* is
    /// the distance north.
    enum AxisOrder {
        /// The easting or longitude, whatever the system's definition says. This is the custom of most formats.
        case eastingFirst
        /// The axis that the system's definition puts first, which for some systems is the northing. GML, the XML for
        /// shapes that some feeds use, has this order.
        case asDefined
    }

    /// The system as the GDAL library takes it: a code such as "EPSG:2272", or a whole definition in the standard
    /// format that is called Well-Known Text.
    let name: String
    var axisOrder = AxisOrder.eastingFirst
}
