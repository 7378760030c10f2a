import CTurboJPEG
import Foundation
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Testing

@testable import HereaboutsPages

/// The photos that the public site fetches on its readers' behalf.
@Suite struct SitePhotoTests {
    private static let exif: [UInt8] = [0xFF, 0xE1, 0, 10] + "Exif\0\0MM".utf8

    private let host: StandIn

    init() throws {
        let photo = Self.greyJPEG(width: 1600, height: 800)
        host = try StandIn { request in
            request.path == ["a.jpg"] ? Response(type: "text/html", body: photo) : Response(text: "<script>")
        }
    }

    private static func greyJPEG(width: Int32, height: Int32) -> [UInt8] {
        let writer = tjInitCompress()
        defer { tjDestroy(writer) }
        var buffer: UnsafeMutablePointer<UInt8>?
        var byteCount: UInt = 0
        defer { tjFree(buffer) }
        let pixels = [UInt8](repeating: 128, count: Int(width * height))
        tjCompress2(
            writer, pixels, width, 0, height, Int32(TJPF_GRAY.rawValue), &buffer, &byteCount,
            Int32(TJSAMP_GRAY.rawValue),
            90, 0)
        let file = Array(UnsafeBufferPointer(start: buffer, count: Int(byteCount)))
        return file.prefix(2) + exif + file.dropFirst(2)
    }

    private static func width(ofJPEG file: Data) -> Int32 {
        let reader = tjInitDecompress()
        defer { tjDestroy(reader) }
        var width: Int32 = 0
        var height: Int32 = 0
        var subsampling: Int32 = 0
        var colorSpace: Int32 = 0
        tjDecompressHeader3(reader, Array(file), UInt(file.count), &width, &height, &subsampling, &colorSpace)
        return width
    }

    /// A server with one story, and the path of the story's photo.
    private func serve(photo name: String, allowsPrivateFetches: Bool = true) throws -> (TestServer, String) {
        let server = try TestServer([.at(0) { $0.image = URL(string: "\(host.address)/\(name)") }])
        try server.person(.admin).configure(["allow_private_fetches": allowsPrivateFetches])
        return (server, "/" + (try server.get("/stories/a").pageData.read("story.image")))
    }

    @Test func aPhotoOnAnotherHostIsFetchedOnceAndMadeSmaller() throws {
        let (server, path) = try serve(photo: "a.jpg")

        let smallPath = path.replacing("/a/", with: "/a/small-")
        try server.get(smallPath)
        let small = try server.get(smallPath)

        #expect(host.requests.count == 1)
        #expect(small.headers["content-type"] == "image/jpeg")
        #expect(Self.width(ofJPEG: small.body) == 400)
        #expect(small.body.dropFirst(2).starts(with: Self.exif), "it says which way is up")
        #expect(try !server.get("/stories/a").text.contains(host.address))
    }

    @Test func aPhotoGoesWithItsStory() throws {
        let (server, path) = try serve(photo: "a.jpg")
        try #require(server.get(path).status == 200)

        try server.client(.publish)("POST /v1/stories/a/withdraw")

        #expect(try server.get(path).status == 404)
    }

    @Test func aPhotoThatItsHostHasDeletedSoonGoesHereToo() throws {
        let (server, path) = try serve(photo: "a.jpg")
        let tag = try #require(server.get(path).headers["etag"])
        try #require(server.get(path, "If-None-Match: \(tag)").status == 304)

        host.answer { _ in Response(status: 404) }
        server.pass(seconds: 601)

        #expect(try server.get(path, "If-None-Match: \(tag)").status == 404)
    }

    @Test func whatIsNoPictureIsNotServedOrAskedForAgain() throws {
        let (server, path) = try serve(photo: "page.html")

        #expect(try server.get(path).status == 404)
        #expect(try server.get(path).status == 404)
        #expect(host.requests.count == 1)
    }

    @Test func aPhotoOnAPrivateNetworkIsNotFetchedByDefault() throws {
        let (server, path) = try serve(photo: "a.jpg", allowsPrivateFetches: false)

        #expect(try server.get(path).status == 404)
        #expect(host.requests.isEmpty)
    }

    @Test func aDamagedJPEGIsLeftAsItIs() {
        let file = Self.greyJPEG(width: 800, height: 16)

        for length in [0, 3, 7, 15, 40, file.count / 2] {
            #expect(JPEG.shrinking(Array(file.prefix(length)), toLeastWidth: 100) == nil, "\(length)")
        }
    }
}
