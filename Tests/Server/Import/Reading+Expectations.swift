import HereaboutsGeo
import HereaboutsImport
import Testing

extension Reading {
    /// All of the messages for the editor, as one text to search.
    var problemText: String { problems.joined(separator: "\n") }

    /// Expects that the file gave exactly one place, at `Coordinate.home`, with no doubt and no message.
    func expectOnePlaceAtHome(sourceLocation: SourceLocation = #_sourceLocation) throws {
        #expect(problems == [], sourceLocation: sourceLocation)
        #expect(doubts == [], sourceLocation: sourceLocation)
        try #require(points.count == 1, sourceLocation: sourceLocation)
        #expect(points[0].distance(to: .home) < 1, sourceLocation: sourceLocation)
    }
}
