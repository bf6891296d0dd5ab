//! Against real programs: mupen64plus, RetroArch, Wine, a C compiler and a browser.

mod mupen64plus;
mod retroarch;
mod tools;
mod wine;
