/* The ends of messages in a scene, each with its other end, even if that is outside the scene. */
#pragma once

#include "report/trace/scene.h"

typedef struct tr_scene_messages tr_scene_messages;

tr_scene_messages *tr_scene_messages_new(const tr_scene_source *source, tr_window window);
void tr_scene_messages_free(tr_scene_messages *messages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_scene_messages, tr_scene_messages_free)

/** Takes all ends of one of the index's tracks, and adds their size to `used`. If that is more
 *  than `bytes`, it takes none and is false. */
bool tr_scene_messages_add(tr_scene_messages *messages, uint32_t track, size_t bytes, size_t *used);

void tr_scene_messages_pack(tr_scene_messages *messages, GByteArray *out);
