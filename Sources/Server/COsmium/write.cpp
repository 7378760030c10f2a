// Writes a PBF file, for tests and benchmarks.
#include "COsmium.h"

#include <cstring>

// libosmium uses parts of the standard library that C++17 deprecates.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include <osmium/builder/osm_object_builder.hpp>
#include <osmium/io/pbf_output.hpp>

using osmium::memory::Buffer;

struct OSMWriter {
    OSMWriter(const char *path, const char *format)
        : file{osmium::io::File{path, format}, osmium::io::overwrite::allow, threads} {}

    osmium::thread::Pool threads{2};
    osmium::io::Writer file;
    // Holds one element at a time, and grows as it needs to.
    Buffer buffer{4096};
    bool hasFailed = false;
};

namespace {

void addTags(const OSMNewElement &element, osmium::builder::Builder &parent) {
    osmium::builder::TagListBuilder tags{parent};
    for (const char *key = element.tags; key < element.tags + element.tagsSize;) {
        const char *value = key + std::strlen(key) + 1;
        tags.add_tag(key, value);
        key = value + std::strlen(value) + 1;
    }
}

void addNode(const OSMNewElement &element, Buffer &buffer) {
    osmium::builder::NodeBuilder node{buffer};
    node.set_id(element.id);
    node.set_location(osmium::Location{element.x, element.y});
    addTags(element, node);
}

void addWay(const OSMNewElement &element, Buffer &buffer) {
    osmium::builder::WayBuilder way{buffer};
    way.set_id(element.id);
    addTags(element, way);
    osmium::builder::WayNodeListBuilder nodes{way};
    for (size_t index = 0; index < element.memberCount; index++) {
        nodes.add_node_ref(element.members[index].id);
    }
}

void addRelation(const OSMNewElement &element, Buffer &buffer) {
    osmium::builder::RelationBuilder relation{buffer};
    relation.set_id(element.id);
    addTags(element, relation);
    osmium::builder::RelationMemberListBuilder members{relation};
    for (size_t index = 0; index < element.memberCount; index++) {
        const OSMMember &member = element.members[index];
        members.add_member(osmium::nwr_index_to_item_type(member.type), member.id, member.role);
    }
}

}  // namespace

OSMWriter *osmOpenWriter(const char *path, const char *format) {
    try {
        return new OSMWriter{path, format};
    } catch (...) {
        return nullptr;
    }
}

void osmWrite(OSMWriter *writer, const OSMNewElement *element) {
    if (writer->hasFailed) return;
    try {
        writer->buffer.clear();
        switch (element->type) {
        case OSMTypeNode: addNode(*element, writer->buffer); break;
        case OSMTypeWay: addWay(*element, writer->buffer); break;
        case OSMTypeRelation: addRelation(*element, writer->buffer); break;
        }
        const size_t offset = writer->buffer.commit();
        writer->file(writer->buffer.get<osmium::memory::Item>(offset));
    } catch (...) {
        writer->hasFailed = true;
    }
}

bool osmCloseWriter(OSMWriter *writer) {
    const std::unique_ptr<OSMWriter> owner{writer};
    try {
        writer->file.close();
        return !writer->hasFailed;
    } catch (...) {
        return false;
    }
}
