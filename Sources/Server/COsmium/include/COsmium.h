// Reads and writes OpenStreetMap's PBF files with libosmium, for HereaboutsOSM. No function here throws.
#ifndef COSMIUM_H
#define COSMIUM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A node's id and position. `x` is the longitude and `y` the latitude, in ten-millionths of a degree.
typedef struct {
    int64_t id;
    int32_t x;
    int32_t y;
    // False if the file lacks the node, or gives it a position that is not on the Earth.
    bool isLocated;
} OSMNode;

typedef enum __attribute__((enum_extensibility(closed))) {
    OSMTypeNode,
    OSMTypeWay,
    OSMTypeRelation,
} OSMType;

typedef struct {
    OSMType type;
    int64_t id;
    const char *role;
} OSMMember;

typedef enum __attribute__((enum_extensibility(closed))) {
    // A node, a way, or one way of a multipolygon whose rings cannot be put together.
    OSMRolePlain,
    OSMRoleOuterRing,
    // A hole in the outer ring before it.
    OSMRoleInnerRing,
} OSMRole;

// A run of an element's nodes.
typedef struct {
    OSMRole role;
    size_t nodeCount;
} OSMPart;

// Its pointers are valid only during the call that is given it.
typedef struct {
    OSMType type;
    int64_t id;
    // The value of each of the request's keys, in their order, or null.
    const char *const *values;
    const OSMNode *nodes;
    size_t nodeCount;
    const OSMPart *parts;
    size_t partCount;
    const OSMMember *members;
    size_t memberCount;
} OSMElement;

typedef struct {
    const char *path;
    // An element that has none of these keys is passed over.
    const char *const *keys;
    size_t keyCount;
    // The most nodes in the file, and the most nodes in all its ways and multipolygons together.
    size_t mostNodes;
    size_t mostNodeUses;
    void *context;
    // Called first, for each relation, with its members. Returns whether to assemble it as a multipolygon.
    bool (*onRelation)(void *context, const OSMElement *relation);
    // Called for each node, then each way, and then each multipolygon. Returns whether to go on.
    bool (*onElement)(void *context, const OSMElement *element);
    // Called with the share that is done, from 0 to 1. Returns whether to go on.
    bool (*onProgress)(void *context, double share);
} OSMReadRequest;

typedef enum __attribute__((enum_extensibility(closed))) {
    OSMStatusDone,
    OSMStatusStopped,
    OSMStatusNotPBF,
    OSMStatusDamaged,
    OSMStatusHistory,
    OSMStatusUnsorted,
    OSMStatusTooLarge,
    OSMStatusSystemFailure,
} OSMStatus;

// Reads a file, and makes every call on the caller's thread. On a failure, `message` may get the cause.
OSMStatus osmRead(const OSMReadRequest *request, char *message, size_t messageSize);

// An element to write. A node uses `x` and `y`, and a way uses the ids of `members`.
typedef struct {
    OSMType type;
    int64_t id;
    int32_t x;
    int32_t y;
    // Keys and values in turn, each ended by a zero byte.
    const char *tags;
    size_t tagsSize;
    const OSMMember *members;
    size_t memberCount;
} OSMNewElement;

typedef struct OSMWriter OSMWriter;

// `format` is in libosmium's notation, such as "pbf,history=true". Returns null on a failure.
OSMWriter *osmOpenWriter(const char *path, const char *format);
void osmWrite(OSMWriter *writer, const OSMNewElement *element);
// Frees the writer, and returns whether everything was written.
bool osmCloseWriter(OSMWriter *writer);

#ifdef __cplusplus
}
#endif

#endif
