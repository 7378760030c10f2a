import Foundation
import HereaboutsFormats
import HereaboutsGuess
import HereaboutsTesting
import HereaboutsText
import Testing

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
            #expect(file.contacts == [[cologne]] && file.problems.isEmpty)
        }
    }

    @Test func aLabelStandsInForAnEmptyAddressAndEscapesAreUndone() throws {
        let file = try read(
            card("ADR;LABEL=\"1 Elm\\nBoston\":;;;;;;") + card("LABEL;WORK:1 Elm\\, Boston") + card("ADR:;;a\\;b;c"))
        #expect(file.contacts.joined().map(\.street) == ["1 Elm\nBoston", "1 Elm, Boston", "a;b"])
    }

    @Test func aBrokenCardIsReportedByLineAndTheRestAreUsed() throws {
        let good = card("ADR;HOME:;;Weg 1;Köln;;50667;DE")
        let file = try read(
            good + "BEGIN:VCARD\r\nADR:;;;Bonn\r\n" + good + card("Secret Street") + "END:VCARD\r\n" + good
                + "BEGIN:VCARD")
        #expect(file.contacts.joined().count == 3 && file.problems.map(\.row) == [5, 13, 15, 20])
        #expect(!"\(file.problems)".contains("Secret"))
        expectError("book", "neither") { try read("a,b\n1,2\n") }
        expectError("empty") { try read("") }
    }

    @Test(arguments: [
        "Name,Phone 1 - Type,Address 1 - Type,Address 1 - Formatted,Address 1 - Street,Address 1 - City,Address 1 - Postal Code,Address 1 - Country\nA,Work,Home,x,Weg 1,Köln,50667,DE",
        "First Name,Business Street,Business Country/Region,Home Street,Home Street 2,Home City,Home State,Home Postal Code,Home Country/Region,E-mail Address\nA,,DE,Weg 1,,Köln,,50667,DE,a@example.org",
        "Meine Kontakte\n\nVorname;Straße privat;Ort privat;Bundesland/Kanton privat;Postleitzahl privat;Land/Region privat;Webseite\nA;Weg 1;Köln;;50667;DE;",
    ])
    func googleAndOutlookTablesReadAlike(text: String) throws {
        #expect(try read(text).contacts == [[cologne]] && read(text, as: .windowsCP1252).contacts == [[cologne]])
    }

    @Test func noDamageTraps() throws {
        var dice = Dice(seed: 8)
        let texts = [
            card("a.ADR;CHARSET=SHIFT_JIS;QUOTED-PRINTABLE;LABEL=\"x\":;1 Elm\\, Köln 50667=0A=\r\nDE;;;;;"),
            "Home Address,Home City\n\"1 Elm, Boston MA 02101\",a ::: b\n",
        ]
        let read = (0..<300).count { number in
            var bytes = Array(texts[number % 2].utf8)
            for _ in 0..<3 { bytes[dice.pick(0...bytes.count - 1)] = Array(";:=\"\\\n ,.é".utf8)[dice.pick(0...10)] }
            return (try? ContactsFile(name: "book", data: Data(bytes))).map { AddressTally($0.contacts) } != nil
        }
        #expect(read > 100)
    }

    @Test func guessFollowsTheContract() throws {
        let folder = try Scratch()
        try folder.write(
            "book.vcf", (1...5).map { card("ADR;HOME:;;\($0) Elm St;Philly;Pennsylvania;19103-1000;") }.joined())
        try folder.write("thin.vcf", card("TEL:1"))
        let guess = try folder.hereabouts("guess book.vcf --json").json["guess"]
        #expect(
            ["city", "region", "postal_code", "country", "lat", "lon"].map { guess?[$0]?.text } == [
                "Philadelphia", "PA", "19103", "US", "39.95", "-75.16",
            ])
        #expect(
            try folder.hereabouts("guess thin.vcf --json").output.filter { !$0.isWhitespace }.contains(#""guess":null"#)
        )
    }
}
