/// The coordinate system that a geometry is written in. A reader records it, and ``Reprojection`` converts from it.
struct SourceSystem: Hashable {
    /// Which number of a position comes first.
    enum AxisOrder {
        /// The easting or longitude, whatever the system's definition says. This is the custom of most formats.
        case eastingFirst
        /// The axis that the system's definition puts first, which for some systems is the northing. GML, the XML for
        /// shapes that some feeds use, has this order.
        case asDefined
    }

    /// The system as GDAL takes it: a code such as "EPSG:2272", or a whole definition in well-known text.
    let name: String
    var axisOrder = AxisOrder.eastingFirst
}
