#include "base/json.h"

#include <algorithm>
#include <memory>
#include <simdjson.h>
#include <vector>

#include "base/bounds.h"
#include "base/number.h"

namespace od = simdjson::ondemand;

struct tr_json_doc {
    tr_str source{};
    const char *name = nullptr;
    std::vector<tr_json> values;
    std::unique_ptr<GStringChunk, decltype(&g_string_chunk_free)> strings{g_string_chunk_new(4096),
                                                                          g_string_chunk_free};
};

namespace
{
tr_str token_at(const tr_json_doc *doc, size_t offset)
{
    const char *start = doc->source.at + offset, *end = doc->source.at + doc->source.size;
    std::string_view stops = ",]} \t\r\n";
    return tr_str_between(start, std::find_first_of(start, end, stops.begin(), stops.end()));
}

void add_string(tr_json_doc *doc, tr_json item, std::string_view text)
{
    item.type = TR_JSON_STRING;
    item.string = g_string_chunk_insert_len(doc->strings.get(), text.data(), (gssize)text.size());
    doc->values.push_back(item);
}

void add_literal(tr_json_doc *doc, tr_json item, std::string_view raw)
{
    tr_str token = {raw.data(), raw.find_last_not_of(" \t\r\n") + 1};
    if (tr_scan_number(token.at, token.at + token.size, &item.number) == token.at + token.size) {
        item.type = TR_JSON_NUMBER;
    } else if (tr_str_is(token, "true") || tr_str_is(token, "false")) {
        item.type = TR_JSON_BOOL;
        item.number = token.at[0] == 't';
    } else if (!tr_str_is(token, "null")) {
        throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    }
    doc->values.push_back(item);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by TR_MAX_JSON_DEPTH
void add_value(tr_json_doc *doc, od::value value, int depth)
{
    if (depth > TR_MAX_JSON_DEPTH)
        throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
    std::string_view raw = value.raw_json_token();
    tr_json item{};
    item.offset = (uint32_t)(raw.data() - doc->source.at);
    if (*raw.data() == '"')
        return add_string(doc, item, value.get_string());
    if (*raw.data() != '[' && *raw.data() != '{')
        return add_literal(doc, item, raw);

    size_t index = doc->values.size();
    doc->values.push_back(item);
    item.type = *raw.data() == '[' ? TR_JSON_ARRAY : TR_JSON_OBJECT;
    item.items = {0, 0};
    if (item.type == TR_JSON_ARRAY) {
        for (od::value element : value.get_array()) {
            add_value(doc, element, depth + 1);
            item.items.count++;
        }
    } else {
        for (od::field field : value.get_object()) {
            tr_json key{};
            key.offset = (uint32_t)(field.key().raw() - 1 - doc->source.at); // at its quote
            add_string(doc, key, field.unescaped_key());
            add_value(doc, field.value(), depth + 1);
            item.items.count++;
        }
    }
    item.items.span = (uint32_t)(doc->values.size() - index);
    doc->values[index] = item;
}

void explain(const tr_json_doc *doc, simdjson::error_code code, GError **error)
{
    std::string_view text(doc->source.at, doc->source.size);
    size_t last = text.find_last_not_of(" \t\r\n");
    const char *bad_byte = nullptr;
    tr_json place{};
    place.offset = doc->values.empty() ? 0 : doc->values.back().offset;
    if (code == simdjson::DEPTH_ERROR) {
        (void)tr_fail(error, TR_ERROR_INPUT, "JSON nested past the limit of %d levels",
                      TR_MAX_JSON_DEPTH);
    } else if (!g_utf8_validate_len(text.data(), text.size(), &bad_byte)) {
        place.offset = (uint32_t)(bad_byte - text.data());
        (void)tr_fail(error, TR_ERROR_INPUT, "the JSON is not UTF-8 text");
    } else if (code == simdjson::SCALAR_DOCUMENT_AS_VALUE) {
        (void)tr_fail(error, TR_ERROR_INPUT, "expected JSON that starts with { or [");
    } else if (last == text.npos || code == simdjson::UNCLOSED_STRING ||
               std::count(text.begin(), text.end(), '{') +
                       std::count(text.begin(), text.end(), '[') >
                   std::count(text.begin(), text.end(), '}') +
                       std::count(text.begin(), text.end(), ']')) {
        place.offset = (uint32_t)(last + 1);
        (void)tr_fail(error, TR_ERROR_INPUT, "the JSON ends unfinished: the file is cut off");
    } else {
        (void)tr_fail(error, TR_ERROR_INPUT, "invalid JSON after this point: %s",
                      simdjson::error_message(code));
    }
    tr_json_blame(doc, &place, error);
}
} // namespace

tr_json_doc *tr_json_parse(tr_str source, const char *name, GError **error)
{
    auto doc = std::make_unique<tr_json_doc>();
    doc->source = source;
    doc->name = name;
    try {
        od::parser parser;
        od::document text =
            parser.iterate(source.at, source.size, source.size + simdjson::SIMDJSON_PADDING);
        add_value(doc.get(), text.get_value(), 0);
        if (text.current_location().error() == simdjson::SUCCESS) // more text follows the value
            throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
        return doc.release();
    } catch (const simdjson::simdjson_error &failure) {
        explain(doc.get(), failure.error(), error);
    } catch (const std::bad_alloc &) {
        (void)tr_fail(error, TR_ERROR_INPUT, "%s: the JSON does not fit in memory", name);
    }
    return nullptr;
}

void tr_json_free(tr_json_doc *doc)
{
    delete doc;
}

const tr_json *tr_json_root(const tr_json_doc *doc)
{
    return doc->values.data();
}

tr_str tr_json_text(const tr_json_doc *doc, const tr_json *value)
{
    return value->type == TR_JSON_STRING ? tr_str_of(value->string) : token_at(doc, value->offset);
}

bool tr_json_blame(const tr_json_doc *doc, const tr_json *value, GError **error)
{
    std::string_view before(doc->source.at, value->offset);
    g_prefix_error(error, "%s:%zu:%zu: ", doc->name,
                   (size_t)std::count(before.begin(), before.end(), '\n') + 1,
                   before.size() - (before.rfind('\n') + 1) + 1);
    return false;
}

const tr_json *tr_json_get(const tr_json *object, const char *key, tr_json_type type)
{
    if (!object || object->type != TR_JSON_OBJECT)
        return nullptr;
    TR_JSON_EACH (member, object)
        if (strcmp(member->string, key) == 0)
            return member[1].type == type ? member + 1 : nullptr;
    return nullptr;
}
