/// The error that is thrown when coordinates do not make a valid shape, such as a polygon with only two points.
public struct GeometryError: Error, Equatable, CustomStringConvertible {
    /// What is wrong, in words that can be shown to whoever supplied the shape.
    public let description: String

    init(_ description: String) {
        self.description = description
    }
}
