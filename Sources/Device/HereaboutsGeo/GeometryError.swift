/// Why some numbers do not make a shape.
public struct GeometryError: Error, Equatable, CustomStringConvertible {
    /// The cause, in words.
    public let description: String

    init(_ description: String) {
        self.description = description
    }
}
