//! `cellscope sweep`.
