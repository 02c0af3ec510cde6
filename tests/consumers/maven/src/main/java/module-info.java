module consumer {
  requires cleat;
  requires jocl;
}
