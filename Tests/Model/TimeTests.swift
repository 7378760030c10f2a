import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite struct TimeTests {
    @Test(arguments: [
        "2026-05-16T14:30:00Z", "2026-05-16 14:30", "2026-05-16t10:30:00-04:00", "20260516T143000Z",
        "16/05/2026 14:30:00",
        "5/16/2026 2:30 PM", "16.5.26 14:30", "Sat, 16 May 2026 16:30:00 +0200", "May 16th, 2026 at 2:30pm",
        "1778941800",
        "1778941800000",
    ])
    func everySpellingGivesTheSameInstant(text: String) throws {
        #expect(try TimestampParser().parse(text).date(in: .gmt) == Date("2026-05-16T14:30:00Z"))
    }

    @Test(arguments: [
        "", "soon", "2026-02-30 10:00", "2026-05-16T25:00:00Z", "2026-05-16T10:00+99:00", "99999999999999999999:1",
        "1-2",
    ])
    func nonsenseIsRefused(text: String) {
        expectError("is not a date") { try TimestampParser().parse(text) }
    }

    @Test func anAmbiguousDateNeedsAnotherToSettleIt() throws {
        expectError("day first or month first") { try TimestampParser().parse("03/04/2026") }
        #expect(
            try TimestampParser(samples: ["25/12/2026"]).parse("03/04/2026").date(in: .gmt)
                == Date("2026-04-03T00:00:00Z"))
    }

    @Test func writtenTimesAgreeWithFoundation() throws {
        var dice = Dice(seed: 1)
        for _ in 0..<300 {
            let date = Date(timeIntervalSince1970: dice.uniform(-2e9...8e9).rounded())
            #expect(Date(date.iso8601) == date)
            #expect(try TimestampParser().parse((date + 0.25).iso8601).date(in: .gmt) == date + 0.25)
        }
    }

    @Test(arguments: [
        "0001-01-01T00:00:00Z", "1500-06-15T23:59:59.500Z", "2000-02-29T12:00:00Z", "9999-12-31T23:59:59Z",
    ])
    func anyDateIsWrittenAsItWasRead(text: String) throws {
        #expect(try TimestampParser().parse(text).date(in: .gmt).iso8601 == text)
    }

    @Test func hoursAgreeWithTheCalendar() throws {
        var (dice, calendar) = (Dice(seed: 2), Calendar(identifier: .gregorian))
        calendar.timeZone = .newYork
        for _ in 0..<1000 {
            let (start, end, day) = (dice.pick(0...23), dice.pick(0...23), dice.pick(0...6))
            let hours = Hours(from: (start, 0), to: (end, 0), on: [try #require(Hours.Weekday(rawValue: day))])
            let date = Date.noon + dice.uniform(0...3e7)
            let (hour, today) = (
                calendar.component(.hour, from: date), (calendar.component(.weekday, from: date) + 5) % 7
            )
            let expected =
                start < end
                ? today == day && (start..<end).contains(hour)
                : today == day && hour >= start || today == (day + 1) % 7 && hour < end
            #expect(hours.contains(date, in: .newYork) == expected)
            #expect(Hours(hours.description) == hours)
        }
    }
}
