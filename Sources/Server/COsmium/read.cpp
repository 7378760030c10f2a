// Reads a PBF file twice: first for its relations, and then for its nodes and ways.
#include "COsmium.h"

#include <cstdio>
#include <cstring>
#include <string_view>
#include <unordered_map>
#include <vector>

// libosmium uses parts of the standard library that C++17 deprecates.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include <osmium/area/geom_assembler.hpp>
#include <osmium/handler/check_order.hpp>
#include <osmium/handler/node_locations_for_ways.hpp>
#include <osmium/index/map/sparse_mem_array.hpp>
#include <osmium/io/pbf_input.hpp>

namespace {

using osmium::memory::Buffer;
using LocationIndex = osmium::index::map::SparseMemArray<osmium::unsigned_object_id_type, osmium::Location>;

// The shares of the work that are done after the first and the second reading. Multipolygons take the rest.
constexpr double shareAfterRelations = 0.1;
constexpr double shareAfterWays = 0.95;
// A buffer grows as it needs to.
constexpr size_t firstBufferBytes = 4096;
// Assembling rings can take time that grows with the square of their size. This is more than a country's border has.
constexpr size_t mostNodesToAssemble = 500000;

// Thrown to end the reading early.
struct Stop {
    OSMStatus status;
};

class Reading {
public:
    explicit Reading(const OSMReadRequest &request) : request(request), values(request.keyCount) {
        for (size_t index = 0; index < request.keyCount; index++) {
            keyIndexes[request.keys[index]] = index;
        }
        // An extract may lack the nodes of a way that lie beyond its edge.
        locations.ignore_errors();
    }

    // Whether the file began as a PBF file does.
    bool hasHeader = false;

    void run() {
        readFile(osmium::osm_entity_bits::relation, 0, shareAfterRelations);
        readFile(osmium::osm_entity_bits::node | osmium::osm_entity_bits::way, shareAfterRelations, shareAfterWays);
        for (const auto &relation : multipolygons.select<osmium::Relation>()) {
            reportProgress(shareAfterWays);
            readMultipolygon(relation);
        }
    }

private:
    const OSMReadRequest &request;
    std::unordered_map<std::string_view, size_t> keyIndexes;
    osmium::thread::Pool threads{2};
    osmium::handler::CheckOrder order;
    size_t nodeCount = 0;
    size_t nodeUseCount = 0;

    // An editor gives negative ids to what it has not yet uploaded.
    LocationIndex positiveIndex;
    LocationIndex negativeIndex;
    osmium::handler::NodeLocationsForWays<LocationIndex, LocationIndex> locations{positiveIndex, negativeIndex};

    Buffer multipolygons{firstBufferBytes};
    Buffer memberWays{firstBufferBytes};
    // Where each way of a multipolygon is in `memberWays`, by its id.
    std::unordered_map<osmium::object_id_type, size_t> memberOffsets;
    static constexpr size_t notFound = SIZE_MAX;

    // The element that is being read.
    std::vector<const char *> values;
    std::vector<OSMNode> nodes;
    std::vector<OSMPart> parts;
    std::vector<OSMMember> members;

    void readFile(osmium::osm_entity_bits::type types, double firstShare, double lastShare) {
        osmium::io::Reader reader{osmium::io::File{request.path, "pbf"}, types, osmium::io::read_meta::no, threads};
        if (reader.header().has_multiple_object_versions()) throw Stop{OSMStatusHistory};
        hasHeader = true;

        while (Buffer buffer = reader.read()) {
            for (auto &object : buffer.select<osmium::OSMObject>()) {
                readObject(object);
            }
            const double shareOfFile = double(reader.offset()) / double(std::max<size_t>(reader.file_size(), 1));
            reportProgress(firstShare + (lastShare - firstShare) * std::min(shareOfFile, 1.0));
        }
        reader.close();
    }

    void readObject(osmium::OSMObject &object) {
        switch (object.type()) {
        case osmium::item_type::node: return readNode(static_cast<osmium::Node &>(object));
        case osmium::item_type::way: return readWay(static_cast<osmium::Way &>(object));
        case osmium::item_type::relation: return readRelation(static_cast<osmium::Relation &>(object));
        default: return;
        }
    }

    void readRelation(const osmium::Relation &relation) {
        if (!beginElement(relation)) return;
        for (const auto &member : relation.members()) {
            const auto type = static_cast<OSMType>(osmium::item_type_to_nwr_index(member.type()));
            members.push_back({type, member.ref(), member.role()});
        }
        const OSMElement element = makeElement(OSMTypeRelation, relation.id());
        if (!request.onRelation(request.context, &element)) return;

        countNodeUses(members.size());
        multipolygons.push_back(relation);
        for (const OSMMember &member : members) {
            if (member.type == OSMTypeWay) memberOffsets[member.id] = notFound;
        }
    }

    void readNode(const osmium::Node &node) {
        order.node(node);
        nodeCount += 1;
        if (nodeCount > request.mostNodes) throw Stop{OSMStatusTooLarge};
        locations.node(node);

        if (!beginElement(node)) return;
        addNode(node.id(), node.location());
        parts.push_back({OSMRolePlain, 1});
        deliver(OSMTypeNode, node.id());
    }

    void readWay(osmium::Way &way) {
        order.way(way);
        countNodeUses(way.nodes().size());
        const auto member = memberOffsets.find(way.id());
        const bool isMember = member != memberOffsets.end();
        const bool isWanted = beginElement(way);
        if (!isMember && !isWanted) return;

        locations.way(way);
        if (isMember) {
            memberWays.add_item(way);
            member->second = memberWays.commit();
        }
        if (isWanted) {
            addPart(OSMRolePlain, way.nodes());
            deliver(OSMTypeWay, way.id());
        }
    }

    void readMultipolygon(const osmium::Relation &relation) {
        beginElement(relation);
        Buffer ways{firstBufferBytes};
        bool canAssemble = true;
        size_t size = 0;
        for (const auto &member : relation.members()) {
            if (member.type() != osmium::item_type::way) continue;
            const size_t offset = memberOffsets.at(member.ref());
            if (offset == notFound) {
                canAssemble = false;
                continue;
            }
            const auto &way = memberWays.get<osmium::Way>(offset);
            size += way.nodes().size();
            countNodeUses(way.nodes().size());
            if (size > mostNodesToAssemble) return;
            ways.push_back(way);
        }

        const bool isAssembled = canAssemble && addRings(relation, ways);
        if (!isAssembled) {
            for (const auto &way : ways.select<osmium::Way>()) {
                addPart(OSMRolePlain, way.nodes());
            }
        }
        deliver(OSMTypeRelation, relation.id());
    }

    // Returns false if the ways do not make proper rings.
    bool addRings(const osmium::Relation &relation, const Buffer &ways) {
        osmium::area::AssemblerConfig config;
        config.ignore_invalid_locations = true;
        osmium::area::GeomAssembler assembler{config};
        Buffer result{firstBufferBytes};
        try {
            if (!assembler(relation, ways, result)) return false;
        } catch (const osmium::invalid_location &) {
            return false;
        }

        const auto &area = result.get<osmium::Area>(0);
        for (const auto &outer : area.outer_rings()) {
            addPart(OSMRoleOuterRing, outer);
            for (const auto &inner : area.inner_rings(outer)) {
                addPart(OSMRoleInnerRing, inner);
            }
        }
        return true;
    }

    // Takes the object's tags, and returns whether it has any of the keys.
    bool beginElement(const osmium::OSMObject &object) {
        const osmium::TagList &tags = object.tags();
        if (tags.empty()) return false;
        std::fill(values.begin(), values.end(), nullptr);
        nodes.clear();
        parts.clear();
        members.clear();

        // libosmium's own iterator runs past the end of the tags if one of them holds a zero byte.
        const char *start = reinterpret_cast<const char *>(tags.data());
        const char *end = start + tags.byte_size();
        bool hasKey = false;
        for (const char *next = start + sizeof(osmium::TagList); next < end;) {
            const std::string_view key{next};
            const char *value = next + key.size() + 1;
            if (value >= end) break;
            next = value + std::strlen(value) + 1;

            const auto found = keyIndexes.find(key);
            if (found == keyIndexes.end()) continue;
            values[found->second] = value;
            hasKey = true;
        }
        return hasKey;
    }

    void addNode(osmium::object_id_type id, osmium::Location location) {
        nodes.push_back({id, location.x(), location.y(), location.valid()});
    }

    void addPart(OSMRole role, const osmium::NodeRefList &list) {
        for (const auto &node : list) {
            addNode(node.ref(), node.location());
        }
        parts.push_back({role, list.size()});
    }

    OSMElement makeElement(OSMType type, osmium::object_id_type id) const {
        return {
            type, id, values.data(), nodes.data(), nodes.size(), parts.data(), parts.size(),
            members.data(), members.size(),
        };
    }

    void deliver(OSMType type, osmium::object_id_type id) {
        const OSMElement element = makeElement(type, id);
        if (!request.onElement(request.context, &element)) throw Stop{OSMStatusStopped};
    }

    void countNodeUses(size_t count) {
        nodeUseCount += count;
        if (nodeUseCount > request.mostNodeUses) throw Stop{OSMStatusTooLarge};
    }

    void reportProgress(double share) {
        if (!request.onProgress(request.context, share)) throw Stop{OSMStatusStopped};
    }
};

}  // namespace

OSMStatus osmRead(const OSMReadRequest *request, char *message, size_t messageSize) {
    const auto fail = [&](OSMStatus status, const char *cause) {
        std::snprintf(message, messageSize, "%s", cause);
        return status;
    };
    std::unique_ptr<Reading> reading;
    try {
        reading = std::make_unique<Reading>(*request);
        reading->run();
        return OSMStatusDone;
    } catch (const Stop &stop) {
        return stop.status;
    } catch (const osmium::out_of_order_error &) {
        return OSMStatusUnsorted;
    } catch (const std::bad_alloc &) {
        return fail(OSMStatusSystemFailure, "there is not enough memory");
    } catch (const std::system_error &error) {
        return fail(OSMStatusSystemFailure, error.what());
    } catch (const std::exception &error) {
        return fail(reading && reading->hasHeader ? OSMStatusDamaged : OSMStatusNotPBF, error.what());
    } catch (...) {
        return fail(OSMStatusDamaged, "the cause is unknown");
    }
}
