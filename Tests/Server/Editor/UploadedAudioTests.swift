import Foundation
import HereaboutsModel
import HereaboutsStories
import HereaboutsText
import Testing

/// The recordings that editors upload for the stops of tours.
@Suite struct UploadedAudioTests {
    /// Longer than two of the pieces in which it is stored. No two pieces are alike.
    private static let recording = Array("OggS".utf8) + (0..<140_000).map { UInt8($0 % 251) }
    private static let shortRecording = Array("OggS and some sound".utf8)

    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer([.at(0)])
        admin = try server.person(.admin)
    }

    private func upload(_ bytes: [UInt8], query: String = "", id: String = "u") throws -> Answer {
        try admin.editor("PUT /audio-uploads/\(id)?\(query)", bytes: bytes)
    }

    /// Gives the live story a recording, and returns the recording's public path.
    private func attach(_ bytes: [UInt8]) throws -> String {
        let path = try upload(bytes).json.read("path")
        try admin.change("a") { $0.places[0].audio = URL(string: server.address + path) }
        return path
    }

    // MARK: Uploading

    @Test func theTypeComesFromTheContent() throws {
        let emptyID3Tag = Array("ID3".utf8) + [4, 0, 0, 0, 0, 0, 0]
        let files: [(bytes: [UInt8], type: String)] = [
            ([0xFF, 0xFB, 0x90, 0], "audio/mpeg"),
            (emptyID3Tag + [0xFF, 0xFB], "audio/mpeg"),
            (emptyID3Tag + [0xFF, 0xF1], "audio/aac"),
            (Array("\0\0\0\u{18}ftypM4A ".utf8), "audio/mp4"),
            (Self.shortRecording, "audio/ogg"),
        ]

        for file in files {
            #expect(try server.get(attach(file.bytes)).headers["content-type"] == file.type)
        }
    }

    @Test func markupPicturesAndVideosAreRefused() throws {
        let files: [[UInt8]] = [
            [],
            Array("<html><script>alert(1)</script>".utf8),
            [0xFF, 0xD8, 0xFF, 0],
            Array("\0\0\0\u{18}ftypheic".utf8),
            Array("\0\0\0\u{18}ftypisom hdlr\0\0\0\0\0\0\0\0vide".utf8),
            Array("OggS".utf8) + [0x80] + "theora".utf8,
        ]

        for file in files {
            #expect(try upload(file).fault == "400 invalid_field audio", "\(file)")
        }
    }

    @Test func aFileThatIsTooLargeIsRefusedAtItsFirstPart() throws {
        let limit = 10 * 1024 * 1024

        #expect(try upload(Self.shortRecording, query: "size=\(limit)").status == 204)
        #expect(try upload(Self.shortRecording, query: "size=\(limit + 1)").fault == "413 too_large audio")
    }

    @Test func partsMayBeRepeatedButNotLeftOut() throws {
        let parts = ["OggS", "1234", "5678"].map { Array($0.utf8) }
        _ = try upload(parts[0], query: "size=12")

        #expect(try upload(parts[2], query: "size=12&start=8").fault == "400 invalid_field start")

        _ = try upload(parts[1], query: "size=12&start=4")
        _ = try upload(parts[1], query: "size=12&start=4")
        let path = try upload(parts[2], query: "size=12&start=8").json.read("path")
        #expect(try admin.editor("GET " + path.replacing("/v1", with: "")).text == "OggS12345678")
    }

    @Test func abandonedUploadsAreLimitedAndThenForgotten() throws {
        for number in 1...20 { _ = try upload(Self.shortRecording, query: "size=100", id: "\(number)") }

        #expect(try upload(Self.shortRecording, query: "size=100").fault == "409 conflict")

        server.pass(seconds: 3601)
        #expect(try upload(Self.shortRecording, query: "size=100").status == 204)
    }

    // MARK: Serving

    @Test func aRangeGivesJustItsBytes() throws {
        let path = try attach(Self.recording)
        let size = Self.recording.count
        let ranges = [
            "0-1": 0..<2, "65535-131072": 65_535..<131_073, "65536-65536": 65_536..<65_537, "139000-": 139_000..<size,
            "-4": (size - 4)..<size, "-999999": 0..<size, "140000-99999999999999999999": 140_000..<size,
        ]

        for (text, range) in ranges {
            let answer = try server.get(path, "Range: bytes=\(text)")
            #expect(answer.status == 206, "\(text)")
            #expect(answer.headers["content-range"] == "bytes \(range.lowerBound)-\(range.upperBound - 1)/\(size)")
            #expect(answer.body == Data(Self.recording[range]), "\(text)")
        }
    }

    @Test func aRangePastTheEndIsRefusedAndOneThatCannotBeUsedIsIgnored() throws {
        let path = try attach(Self.shortRecording)
        let tag = try #require(server.get(path).headers["etag"])

        for range in ["19-", "-0", "99999999999999999999-"] {
            let answer = try server.get(path, "Range: bytes=\(range)")
            #expect(answer.status == 416, "\(range)")
            #expect(answer.headers["content-range"] == "bytes */19")
        }
        for range in ["bytes=5-2", "bytes=-", "bytes=0-1,4-5", "seconds=1-2"] {
            #expect(try Array(server.get(path, "Range: \(range)").body) == Self.shortRecording, "\(range)")
        }
        #expect(try server.get(path, "Range: bytes=0-3", "If-Range: \(tag)").status == 206)
        #expect(try server.get(path, "Range: bytes=0-3", "If-Range: \"another\"").status == 200)
        #expect(try server.get(path, "If-None-Match: \(tag)").status == 304)
    }

    @Test func headGivesTheLengthAndTheHeadersThatKeepItFromRunning() throws {
        let answer = try server.client(nil)("HEAD " + attach(Self.shortRecording))

        #expect(answer.body.isEmpty)
        #expect(answer.headers["content-length"] == "19")
        #expect(answer.headers["accept-ranges"] == "bytes")
        #expect(answer.headers["x-content-type-options"] == "nosniff")
        #expect(answer.headers["content-security-policy"] == "default-src 'none'; sandbox")
    }

    @Test func aRecordingIsPublicOnlyWhileALiveStoryUsesIt() throws {
        let path = try upload(Self.shortRecording).json.read("path")
        #expect(try server.get(path).status == 404)

        _ = try attach(Self.shortRecording)
        #expect(try server.get(path).status == 200)
        #expect(try admin.editor("GET /audio").json.all("audio.stories.id") == ["a"])

        try admin.bulk("withdraw", ["a"])
        #expect(try server.get(path, "Range: bytes=99-").status == 404)
    }

    // MARK: Keeping and deleting

    @Test func itsAddressFollowsTheSites() throws {
        let path = try attach(Self.shortRecording)

        try admin.configure(["address": "https://example.org/places/"])

        #expect(try admin.story("a").all("places.audio") == ["https://example.org/places" + path])
    }

    @Test(arguments: ["", " --stories-only --publish"])
    func anExportCarriesIt(options: String) throws {
        let path = try attach(Self.recording)
        let folder = try Scratch()
        try folder.write("export", admin.editor("GET /export.jsonl").text)

        try #require(try folder.hereabouts("import export" + options).status == 0)

        #expect(try TestServer(in: folder).get(path).body == Data(Self.recording))
    }

    @Test func aDeletedRecordingLeavesItsStoryAndOnlyAnExactRestoreBringsItBack() throws {
        let path = try attach(Self.shortRecording)
        try #require(try server.scratch.hereabouts("backup monday.sqlite").status == 0)

        try admin.editor("DELETE " + path.replacing("/v1", with: ""))
        #expect(try admin.story("a").all("places.audio") == [])

        try #require(try server.scratch.hereabouts("restore monday.sqlite --keep first.sqlite").status == 0)
        #expect(try server.site.database.read { try $0.uploads(.audio).names(after: "", limit: 1) } == [])

        try #require(try server.scratch.hereabouts("restore monday.sqlite --exact --keep second.sqlite").status == 0)
        #expect(try Array(server.get(path).body) == Self.shortRecording)
    }

    @Test func theLogoIsInUseAndDeletingItClearsTheSetting() throws {
        let path = try admin.editor("POST /images", bytes: Array("GIF89a".utf8)).json.read("path")
        let name = path.replacing("/v1/images/", with: "")
        try admin.configure(["logo": name])

        #expect(try admin.editor("GET /images").json.all("images.is_logo") == ["true"])
        #expect(try server.get(path).status == 200)

        try admin.editor("DELETE /images/\(name)")
        let settings = try admin.editor("GET /settings").json
        #expect(settings["logo"] == nil)
        #expect(try admin.editor("PUT /settings", settings + ["logo": name]).fault == "400 invalid_field logo")
    }
}
