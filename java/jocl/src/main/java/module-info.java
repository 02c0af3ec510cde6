/** JOCL's API on Cleat. The module has the name that Java gives JOCL's own jar. */
module jocl {
  requires transitive cleat;
  requires static org.jspecify;

  exports org.jocl;
}
