import Foundation
import HereaboutsGazetteer
import HereaboutsGeo
import Testing

/// Finding the place that a post is about, in ``TestTown``.
@Suite struct PostLocatorTests {
    private func locate(_ text: String, title: String = "News") throws -> [PlaceSuggestion] {
        try PostLocator(gazetteer: TestTown.gazetteer).locate(title: title, text: text)
    }

    @Test(arguments: [
        ("A pipe burst in the 300 block of Main Street.", "300 block of Main Street"),
        ("Two cars collided at Chestnut and 3rd on Monday.", "Chestnut Street & North 3rd Avenue"),
        ("It fell at Chestnut and Third streets.", "Chestnut Street & North 3rd Avenue"),
        ("Main Street gets a signal where it crosses N. 4th Ave. next year.", "Main Street & North 4th Avenue"),
        (
            "Chestnut Street is shut between 2nd and 3rd.",
            "Chestnut Street between North 2nd Avenue and North 3rd Avenue"
        ),
        ("A shop opens at 420 Main St. The owner is new here.", "420 Main Street"),
        ("Pupils at Alderwick High won.", "Alderwick High School"),
        ("The developer, whose office is at 120 Main Street, will pave Juniper Park.", "Juniper Park"),
        ("Speaking at Alderwick High School, she praised the work.\nJuniper Park reopens today.", "Juniper Park"),
        ("ALDERWICK — Swings came to Juniper Park.\nPhoto: Heron Lake", "Juniper Park"),
        ("By Tuesday, crews had closed 250 Main Street.", "250 Main Street"),
        ("Washington has lived near Juniper Park, Jackson added.\nA tree fell on Main Street.", "Main Street"),
        ("Washington wants trees for North 2nd Avenue.", "North 2nd Avenue"),
        ("On March 20 North 2nd Avenue will close.", "North 2nd Avenue"),
        ("Die Lindenstraße ist ab dem 3. Oktober gesperrt, und die Lindenstraße 3 Wochen später frei.", "Lindenstraße"),
        ("Das Haus in der Lindenstraße 12 wird saniert.", "Lindenstraße 12"),
        ("Auf dem Marktplatz wird am Samstag gefeiert.", "Marktplatz"),
    ])
    func findsWhatAPostIsAbout(text: String, name: String) throws {
        #expect(try locate(text).first?.match.name == name)
    }

    @Test(arguments: [
        "Mayor Washington and Ann Chestnut opposed the tax.",
        "By Juniper Park\nThe tax will rise.",
        "The tax will rise.\nPhoto: Juniper Park in spring",
        "BOSTON — A fire closed 250 Main Street.",
        "In Boston, a fire closed 250 Main Street.",
        "Hamburg (dpa) – Das Haus in der Lindenstraße 12 wird saniert.",
        "Sales rose at 250 Main Street in Boston.",
        "Rents are rising in Foundry Hill and all over Alderwick.",
        "The main reason is that the mill and the orchard are gone.",
    ])
    func aPostWithNoPlaceGetsNoLikelySuggestion(text: String) throws {
        #expect(try locate(text).allSatisfy { $0.match.confidence < 0.2 })
    }

    @Test func aSuggestionQuotesItsSentence() throws {
        let text = "It rained. Then a tree fell at 250 Main St. in the wind. Nobody was hurt."

        let suggestion = try #require(try locate(text).first)

        #expect(suggestion.textBefore == "Then a tree fell at ")
        #expect(suggestion.words == "250 Main St")
        #expect(suggestion.textAfter == ". in the wind.")
        #expect(suggestion.match.isSure)
    }

    @Test func placesNamedLateInALongPostDoNotOutweighItsSubject() throws {
        let filler = String(repeating: "The vote was put off again. ", count: 12)
        let text = """
            A playground will be built in Juniper Park.
            \(filler) One parent runs a shop at 120 Main Street.
            \(filler) Her son catches the bus at Orchard Road and 5th Avenue.
            """

        let suggestions = try locate(text)

        #expect(suggestions.first?.match.name == "Juniper Park")
        #expect(suggestions.map(\.match.isSure) == [true, false, false])
    }

    @Test func aFeatureIsAboutThePlaceThatItComesBackTo() throws {
        let text = """
            Ann Lee of Orchard Road could not sleep. She walked past Heron Lake. It was cold. It was dark.
            She came to Juniper Park. The park was full of runners. She now leads them round the park. The park is hers.
            """

        #expect(try locate(text).first?.match.name == "Juniper Park")
    }

    @Test func anOfficeOnTheStreetOfAFireIsNotItsPlace() throws {
        let text = "Flames took a shed, said a councillor whose office is at 120 Main Street."

        #expect(try locate(text, title: "Fire on Main Street").first?.match.name == "Main Street")
    }

    @Test func aManWhoWasShotInABlockIsNotThereInPassing() throws {
        #expect(try locate("A man who was shot in the 300 block of Main Street is well.").first?.match.isSure == true)
    }

    @Test(arguments: [
        ("Mayor Gasworks spoke.", nil), ("Ann Gasworks spoke.", nil), ("A gasworks makes gas.", nil),
        ("A shop opens at 250 Main Street.", "250 Main Street"),
    ])
    func aLearnedNameIsNotFoundInOtherUsesOfItsWords(text: String, name: String?) throws {
        let names = ["Gasworks", "Main Street"].map {
            LearnedName(name: $0, area: Area(GeoCircle(center: .at(900, 500))))
        }
        let locator = PostLocator(gazetteer: try TestTown.gazetteer, learnedNames: names)

        #expect(try locator.locate(title: "", text: text).first?.match.name == name)
    }

    @Test func aPapersOwnAddressIsNotSureEvenInItsFirstPost() throws {
        #expect(
            try locate("The tax will rise.\nThe Alderwick Courier is at 500 Main Street.").first?.match.isSure == false)
    }

    @Test func theFooterOfAnArchiveIsNoPlace() throws {
        let texts = (1...5).map { "Story number \($0).\nThe Bugle, 250 Main Street." }
        let locator = PostLocator(gazetteer: try TestTown.gazetteer, boilerplate: Boilerplate(texts: texts))

        #expect(try !locate(texts[0]).isEmpty)
        #expect(try locator.locate(title: "News", text: texts[0]).isEmpty)
    }

    @Test func aNameThatAnEditorPlacedIsPreferredToTheMap() throws {
        let spot = GeoCircle(center: .at(900, 500))
        let names = ["the old gasworks", "Juniper Park"].map { LearnedName(name: $0, area: Area(spot)) }
        let locator = PostLocator(gazetteer: try TestTown.gazetteer, learnedNames: names)

        #expect(try locator.locate(title: "", text: "Fire at the old gasworks.").first?.match.circle == spot)
        #expect(try locator.locate(title: "", text: "Fire in Juniper Park.").first?.match.circle == spot)
    }
}
