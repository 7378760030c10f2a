import Foundation
import HereaboutsFormats
import HereaboutsGuess
import HereaboutsTesting
import HereaboutsText
import Testing

/// Reading exports of contacts, and the `guess` command.
@Suite struct ContactsFileTests {
    private let cologne = PostalAddress(street: "Weg 1", city: "Köln", postalCode: "50667", country: "DE", kind: .home)

    private func card(_ lines: String) -> String { "BEGIN:VCARD\r\nFN:A\r\n\(lines)\r\nEND:VCARD\r\n" }

    private func read(_ text: String, as encoding: String.Encoding = .utf8) throws -> ContactsFile {
        try ContactsFile(name: "book", data: #require(text.data(using: encoding)))
    }

    @Test(arguments: [
        "ADR;TYPE=home:;;Weg 1;Köln;;50667;DE",
        "adr;type=\"home,pref\";LABEL=\"Work: a;b\":;;Weg 1;Kö\r\n ln;;50667;DE",
        "AD\r\n\tR;HOME:;;Weg 1;Köln;;50667;DE",
        "ADR;HOME;ENCODING=QUOTED-PRINTABLE;CHARSET=UTF-8:;;Weg=201;K=C3=\r\n=B6ln;;50667;DE",
        "ADR;HOME;QUOTED-PRINTABLE;CHARSET=ISO-8859-1:;;Weg 1;K=F6ln;;50667;DE",
        "item1.ADR:;;Weg 1;Köln;;50667;\r\r\nitem1.X-ABLabel:_$!<Home>!$_\r\r\nitem1.X-ABADR:DE",
        "PHOTO;ENCODING=BASE64:\r\n AAAA\r\nBBBB==\r\n\r\nADR;HOME:;;Weg 1;Köln;;50667;DE\r\nAGENT:\r\nBEGIN:VCARD\r\nADR:;;;Bonn\r\nEND:VCARD",
    ])
    func everyWayOfWritingAnAddressReadsAlike(lines: String) throws {
        for encoding in [String.Encoding.utf8, .isoLatin1, .utf16] {
            let file = try read(card(lines), as: encoding)
            #expect(file.contacts == [[cologne]])
            #expect(file.problems.isEmpty)
        }
    }

    @Test(arguments: [
        ("CHARSET=WINDOWS-1251:;;;=CC=EE=F1=EA=E2=E0", "Москва"),
        ("CHARSET=SHIFT_JIS:;;;=93=8C=8B=9E", "東京"),
        ("CHARSET=ISO-8859-2:;;;=A3=F3d=BC", "Łódź"),
    ])
    func anAddressIsReadInTheCharacterSetThatItNames(rest: String, city: String) throws {
        let file = try read(card("ADR;QUOTED-PRINTABLE;" + rest))

        #expect(file.contacts.joined().map(\.city) == [city])
    }

    @Test(arguments: ["CHARSET=ISO-8859-1:;;;K=C3=B6ln", "CHARSET=UTF-8:;;;K=F6ln"])
    func aWrongCharacterSetIsSeenThrough(rest: String) throws {
        let file = try read(card("ADR;QUOTED-PRINTABLE;" + rest))

        #expect(file.contacts.joined().map(\.city) == ["Köln"])
    }

    @Test func anAddressInAnUnknownCharacterSetIsReported() throws {
        let file = try read(card("ADR;QUOTED-PRINTABLE;CHARSET=NONESUCH:;;;K=F6ln"))

        #expect(file.contacts == [[]])
        #expect(file.problems.map(\.row) == [3])
    }

    @Test(arguments: [
        (#"ADR;LABEL="1 Elm\nBoston":;;;;;;"#, "1 Elm\nBoston"),
        (#"LABEL;WORK:1 Elm\, Boston"#, "1 Elm, Boston"),
        (#"ADR:;;a\;b;c"#, "a;b"),
    ])
    func aLabelStandsInForAnEmptyAddressAndEscapesAreUndone(line: String, street: String) throws {
        #expect(try read(card(line)).contacts.joined().map(\.street) == [street])
    }

    @Test func aBrokenCardIsReportedByLineAndTheRestAreUsed() throws {
        let good = card("ADR;HOME:;;Weg 1;Köln;;50667;DE")
        let withoutEnd = "BEGIN:VCARD\r\nADR:;;;Bonn\r\n"
        let withoutColon = card("Secret Street")
        let withoutBeginning = "END:VCARD\r\n"
        let cutShort = "BEGIN:VCARD"

        let file = try read([good, withoutEnd, good, withoutColon, withoutBeginning, good, cutShort].joined())

        #expect(file.contacts.joined().count == 3)
        #expect(file.problems.map(\.row) == [5, 13, 15, 20])
        #expect(!file.problems.description.contains("Secret"))
    }

    @Test func aFileThatHasNoContactsIsRefused() {
        expectError("book", "neither") { try read("a,b\n1,2\n") }
        expectError("empty") { try read("") }
    }

    @Test func aTableWithTooManyLinesIsRefused() {
        // These keep the long note out of the search for a header, which would read it once for each separator.
        let firstRows = "Name,City,Note\n" + String(repeating: "A,Bonn,\n", count: 40)
        let longNote = "\"a" + String(repeating: "\n", count: RowReader.mostRows) + "b\""
        let data = Data("\(firstRows)B,Bonn,\(longNote)\nC,Bonn,\n".utf8)

        expectError("more than 5000000 lines") { try ContactsFile(name: "book", data: data) }
    }

    @Test(arguments: [
        "Name,Phone 1 - Type,Address 1 - Type,Address 1 - Formatted,Address 1 - Street,Address 1 - City,Address 1 - Postal Code,Address 1 - Country\nA,Work,Home,x,Weg 1,Köln,50667,DE",
        "First Name,Business Street,Business Country/Region,Home Street,Home Street 2,Home City,Home State,Home Postal Code,Home Country/Region,E-mail Address\nA,,DE,Weg 1,,Köln,,50667,DE,a@example.org",
        "Meine Kontakte\n\nVorname;Straße privat;Ort privat;Bundesland/Kanton privat;Postleitzahl privat;Land/Region privat;Webseite\nA;Weg 1;Köln;;50667;DE;",
    ])
    func googleAndOutlookTablesReadAlike(text: String) throws {
        #expect(try read(text).contacts == [[cologne]])
        #expect(try read(text, as: .windowsCP1252).contacts == [[cologne]])
    }

    @Test func aDamagedFileNeverTrapsAndIsOftenStillRead() {
        let originals = [
            card("a.ADR;CHARSET=SHIFT_JIS;QUOTED-PRINTABLE;LABEL=\"x\":;1 Elm\\, Köln 50667=0A=\r\nDE;;;;;"),
            "Home Address,Home City\n\"1 Elm, Boston MA 02101\",a ::: b\n",
        ]
        let harmfulBytes = Array(";:=\"\\\n ,.é".utf8)
        var dice = Dice(seed: 8)

        var readCount = 0
        for trial in 0..<300 {
            var bytes = Array(originals[trial % 2].utf8)
            for _ in 0..<3 {
                bytes[dice.pick(0...bytes.count - 1)] = harmfulBytes[dice.pick(0...harmfulBytes.count - 1)]
            }
            guard let file = try? ContactsFile(name: "book", data: Data(bytes)) else { continue }
            _ = AddressTally(file.contacts)
            readCount += 1
        }
        #expect(readCount > 100)
    }

    // MARK: The command

    @Test func guessPrintsTheCityAsJSON() throws {
        let folder = try Scratch()
        let cards = (1...5).map { card("ADR;HOME:;;\($0) Elm St;Philly;Pennsylvania;19103-1000;") }
        try folder.write("book.vcf", cards.joined())

        let guess = try #require(try folder.hereabouts("guess book.vcf --json").json["guess"])

        #expect(guess["city"]?.text == "Philadelphia")
        #expect(guess["region"]?.text == "PA")
        #expect(guess["postal_code"]?.text == "19103")
        #expect(guess["country"]?.text == "US")
        #expect(guess["lat"]?.text == "39.95")
        #expect(guess["lon"]?.text == "-75.16")
    }

    @Test func guessPrintsNullWhenThereAreNoAddresses() throws {
        let folder = try Scratch()
        try folder.write("thin.vcf", card("TEL:1"))

        let output = try folder.hereabouts("guess thin.vcf --json").output

        #expect(output.filter { !$0.isWhitespace }.contains(#""guess":null"#))
    }
}
