//! Models and the wiki, against a scripted server.
