/* A libretro core whose "game" is a word-swapped RDRAM image. It only counts frames, at the offset FRAMES. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static uint32_t ram[1 << 20], refreshes;
static bool (*environment)(unsigned, void *);
static void (*video)(const void *, unsigned, unsigned, size_t);

struct descriptor { uint64_t flags; void *memory; size_t offset, start, select, disconnect, length; const char *space; };
struct game { const char *path; const void *data; size_t size; const char *meta; };
struct about { const char *name, *version, *extensions; bool full_path, block_extract; };
struct timing { unsigned width, height, most_width, most_height; float aspect; double fps, rate; };

bool retro_load_game(const struct game *game) {
    static struct descriptor rdram = { 4, ram, 0, 0x80000000, 0, 0, sizeof ram, NULL };
    struct { struct descriptor *all; unsigned count; } map = { &rdram, 1 };
    memcpy(ram, game->data, sizeof ram);
    return !MAPPED || environment(0x10024, &map);
}

void retro_run(void) {
    ram[FRAMES / 4] += ++refreshes % 3 == 0;
    video(NULL, 320, 240, 640);
}

unsigned retro_api_version(void) { return 1; }
void retro_get_system_info(struct about *about) { *about = (struct about){ "stub", "1", "z64", false, false }; }
void retro_get_system_av_info(struct timing *timing) { *timing = (struct timing){ 320, 240, 320, 240, 0, 60, 44100 }; }
void retro_set_environment(bool (*callback)(unsigned, void *)) { environment = callback; }
void retro_set_video_refresh(void (*callback)(const void *, unsigned, unsigned, size_t)) { video = callback; }
void *retro_get_memory_data(unsigned id) { return id == 2 ? ram : NULL; }
size_t retro_get_memory_size(unsigned id) { return id == 2 ? sizeof ram : 0; }

#define UNUSED(name) size_t retro_##name(void) { return 0; }
UNUSED(init) UNUSED(deinit) UNUSED(reset) UNUSED(unload_game) UNUSED(load_game_special) UNUSED(get_region)
UNUSED(set_audio_sample) UNUSED(set_audio_sample_batch) UNUSED(set_input_poll) UNUSED(set_input_state)
UNUSED(set_controller_port_device) UNUSED(serialize_size) UNUSED(serialize) UNUSED(unserialize)
UNUSED(cheat_reset) UNUSED(cheat_set)
