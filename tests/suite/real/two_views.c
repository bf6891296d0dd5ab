/* Holds the memory image ram.bin as BizHawk's Ares64 core holds RDRAM: in a section that is mapped twice. With an
   argument, the second view is of another section of the same size, which differs in one byte. */
#include <stdio.h>
#include <windows.h>

enum { SECTION = 48 << 20, RDRAM_AT = 16 << 20, RDRAM = 8 << 20 };

static HANDLE new_section(void) { return CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, SECTION, NULL); }

static char *filled_view(HANDLE section) {
    char *view = MapViewOfFile(section, FILE_MAP_ALL_ACCESS, 0, 0, 0);
    FILE *image = fopen("ram.bin", "rb");
    fread(view + RDRAM_AT, 1, RDRAM, image);
    fclose(image);
    return view;
}

int main(int count, char **arguments) {
    HANDLE section = new_section();
    char *guest = filled_view(section), *mirror = filled_view(count > 1 ? new_section() : section);
    DWORD old;
    mirror[RDRAM_AT + 0x3F0] ^= 1;
    VirtualProtect(guest, RDRAM_AT, PAGE_READONLY, &old);
    printf("%lu\n", GetCurrentProcessId());
    fflush(stdout);
    getchar();
    return 0;
}
