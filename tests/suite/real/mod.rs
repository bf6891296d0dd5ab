//! Against real programs: mupen64plus and its Rice plugin, RetroArch, Wine, pip, a C compiler and a browser.

mod browser;
mod mupen64plus;
mod retroarch;
mod rice;
mod tools;
mod wheel;
mod wine;
