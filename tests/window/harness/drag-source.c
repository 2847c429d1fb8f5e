// A small window from which the files whose URIs it is given can be dragged, as from a file manager.
#include <gtk/gtk.h>

static void give(GtkWidget *from, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, gpointer uris) {
  gtk_selection_data_set_uris(data, uris);
}

int main(int count, char **arguments) {
  gtk_init(&count, &arguments);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *button = gtk_button_new();
  gtk_window_set_title(GTK_WINDOW(window), "Files to drag");
  gtk_window_set_default_size(GTK_WINDOW(window), 200, 200);
  gtk_window_move(GTK_WINDOW(window), 1380, 700);
  gtk_drag_source_set(button, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(button);
  g_signal_connect(button, "drag-data-get", G_CALLBACK(give), arguments + 1);
  gtk_container_add(GTK_CONTAINER(window), button);
  gtk_widget_show_all(window);
  gtk_main();
}
