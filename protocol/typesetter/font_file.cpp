// The bytes of the font, from the file that the build names.

asm(".section .rodata\n"
    ".global oriel_font_file\n"
    ".balign 16\n"
    "oriel_font_file:\n"
    ".incbin \"" ORIEL_FONT_FILE
    "\"\n"
    ".previous\n");
